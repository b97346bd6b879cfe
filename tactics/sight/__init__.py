"""Lines, fields of fire, cones and light. It says what is there; the rules put a price on it.

One algorithm explains a single line, and another answers for every square:

Question                      One line   Every square
Is it blocked?                `line`     `field`, by `shadowcast`
What hampers it?              `line`     `partial`
How much shows?               `share`    `view`, by `sectors`
And over uneven ground?       `slope`    `relief`, by `horizon`, `walk` and `widths`
Which corner lines are free?  `corners`  `corner_field`, by `cornercast`, or `horizon` and `walk`

The board's shares are floats. A game rounds them to nine places, so that an exact eighth falls as
it does in a verdict.
"""
