"""`tactics.ai.features` in loops, which compile to many times the speed. A test compares the two."""

import math

import numpy as np

from training.world import quick

SQUARE, CONTEXT = 40, 41


@quick
def _between(ax, ay, x, y, bx, by):
    dx, dy, x, y = bx - ax, by - ay, x - ax, y - ay
    span = abs(dx) + abs(dy)
    return dx * x + dy * y > 0 and abs(x) + abs(y) < span and 2 * abs(dx * y - dy * x) < span


@quick
def features(b):
    foes, friends, fire, later, offer, pace = b.foes, b.friends, b.fire, b.later, b.offer, b.pace
    keys, lengths, previous, lurk, fallen = b.keys, b.lengths, b.previous, b.lurk, b.fallen
    to_foe, to_line, to_post, low, could, width = b.to_foe, b.to_line, b.to_post, b.low, b.could, b.width
    count, size, own = len(foes), len(friends), keys[0]
    out, context = np.zeros((len(keys), SQUARE), np.float32), np.zeros(CONTEXT, np.float32)
    shared, feared, aimed, able, early = np.zeros((5, count), np.float32)
    targets, lead, share = np.full(size, -1), 0.0, 1 / max(1, size)
    first = foes[:, 4].min() if count else 0
    for f in range(size):
        key, best, most, seen = int(friends[f, 1]) * width + int(friends[f, 0]), 0.0, 0.0, False
        for e in range(count):
            shared[e], feared[e] = max(shared[e], fire[e, key]), max(feared[e], later[e, key])
            aimed[e], able[e] = aimed[e] + offer[e, key], able[e] + could[f, e]
            early[e] += (could[f, e] + offer[e, key]) * (friends[f, 3] < foes[e, 4])
            if offer[e, key] > best:
                best, targets[f] = offer[e, key], e
            most, seen = max(most, could[f, e]), seen or fire[e, key] > 0
        lead += share * min(to_foe[key], 100)
        post = min(to_post[key] / pace, 4) / 2
        context[0] += 1 / 3
        context[1] += friends[f, 2] / 3
        context[2] += seen / 3
        context[3] += best / 3
        context[4] += most / 3
        context[5] += (most > 0) / 3
        context[6] += friends[f, 4] / 3
        context[7] += post * share
        context[8] = max(context[8], post)
        context[9] += (friends[f, 3] < first) / 3
        context[10] += min(lurk[key], 3) * share / 2
    worst, coned = np.zeros((len(keys), count + 1), np.float32), np.zeros((len(keys), count), np.float32)
    for k in range(len(keys)):
        key, row, before = keys[k], out[k], previous[k] if k else 0
        x, y = key % width, key // width
        cx, cy = b.course[0] + x - own % width, b.course[1] + y - own // width
        target, best, near = -1, 0.0, 1e3
        for e in range(count):
            belief, shot, dx, dy = foes[e, 2], fire[e, key], x - foes[e, 0], y - foes[e, 1]
            step, distance = later[e, key] * (shot == 0), math.sqrt(dx * dx + dy * dy)
            row[0] += belief * shot / 2
            row[1] += belief * max(0, shot - shared[e]) / 2
            row[2] += belief * shot / (2 + early[e] / foes[e, 3])
            row[3] += belief * (shot > 0) / 2
            row[4] = max(row[4], belief * (shot > 0))
            row[5] += belief * step / 2
            row[6] += belief * max(0, step - max(shared[e], feared[e])) / 2
            row[7] = max(row[7], belief * shot)
            value = belief * offer[e, key] / (0.5 + foes[e, 3])
            if value > best:
                target, best = e, value
            ax, ay = foes[e, 5] - foes[e, 0], foes[e, 6] - foes[e, 1]
            worst[k, e] = max(worst[before, e], shot)
            coned[k, e] = max(coned[before, e], shot * (1.6 * abs(ax * dy - ay * dx) <= ax * dx + ay * dy))
            idle = belief * (shared[e] == 0 and fire[e, own] == 0) * (k > 0)
            row[18] += idle * worst[k, e] / 2
            row[19] += idle * coned[k, e] / 2
            row[21] += belief * (belief < 1 and offer[e, key] > 0) / 2
            crossing = b.stances and (cx != 0 or cy != 0) and abs(cx * dy - cy * dx) >= abs(cx * dx + cy * dy)
            row[36] += belief * (shot + step) * crossing / 2
            near = min(near, distance)
        worst[k, count] = max(worst[before, count], lurk[key] * (k > 0))
        row[8], row[20] = min(lurk[key], 3) / 2, min(worst[k, count], 3) / 2
        if target >= 0:
            row[9], row[10] = foes[target, 2] * offer[target, key], best
            row[11], row[12], row[13] = aimed[target] / 2, able[target] / 2, early[target] / 3
            row[14], row[15] = foes[target, 3], foes[target, 4] / 8
            row[16], row[17] = row[9] * (row[4] == 0), fire[target, key]
        row[22] = max(-1.0, min(1.0, (to_foe[own] - to_foe[key]) / pace))
        row[23] = min(to_foe[key] / pace, 6) / 4
        row[24] = min(to_line[key] / pace, 3) / 2
        row[25], row[26] = to_line[key] <= pace, to_line[key] <= pace / 2
        row[27] = max(-2.0, min(2.0, (to_post[own] - to_post[key]) / pace))
        row[28] = min(to_post[key] / pace, 4) / 2
        row[29] = 2 * (size > 0)
        for f in range(size):
            fx, fy, t = friends[f, 0], friends[f, 1], targets[f]
            distance = math.sqrt((x - fx) ** 2 + (y - fy) ** 2) / pace
            row[29] = min(row[29], distance)
            row[30] += min(distance, 3) * share / 2
            if target >= 0 and _between(x, y, fx, fy, foes[target, 0], foes[target, 1]):
                row[32] = 1
            if t >= 0 and _between(fx, fy, x, y, foes[t, 0], foes[t, 1]):
                row[33] = 1
        row[31] = max(-2.0, min(2.0, (lead - min(to_foe[key], 100)) / pace)) * (size > 0) / 2
        row[34] = lengths[k] / pace
        for body in fallen:
            row[35] = max(row[35], abs(body % width - x) < 2 and abs(body // width - y) < 2)
        row[37] = 1 / (1 + near / pace)
        dx, dy = b.goal[0] - x, b.goal[1] - y
        sx, sy = np.sign(dx) * (2 * abs(dx) > abs(dy)), np.sign(dy) * (2 * abs(dy) > abs(dx))
        row[38] = low[key + sy * width + sx]
        row[39] = to_post[key] <= pace + 1
        safety = row[0] + row[5]
        context[11] = min(context[11], safety) if k else safety
        context[12] = max(context[12], row[9])
        context[13] = max(context[13], row[9] - row[0])
    for e in range(count):
        belief = foes[e, 2]
        context[14] += foes[e, 3] / 4
        context[15] += (belief == 1) / 4
        context[16] += belief / 4
        context[17] += belief * shared[e] / 2
        context[18] += belief * feared[e] / 2
        context[19] += belief * max(0, fire[e, own] - foes[e, 7]) * b.stances
    ours, theirs = 3 * (context[0] + context[1]) + 1 + b.health, count + 4 * context[14] + 2 * b.missing
    left = b.round_limit - b.round
    context[20], context[21], context[22] = min(b.round, 12) / 12, min(left, 30) / 30, max(0, 1 - left / 8)
    context[23], context[24], context[25] = b.halves == 2, b.halves == 0, b.stride / pace
    context[26], context[27], context[28] = b.health, b.prone, b.stances
    context[29], context[30], context[31] = b.missing / 4, b.downed / 3, count / 4
    context[32], context[33] = b.quiet >= 0, (b.quiet >= 0) / (1 + max(0, b.quiet) / 2)
    context[34], context[35] = b.lost >= 0, (b.lost >= 0) / (1 + max(0, b.lost) / 2)
    context[36], context[37] = 3 * (ours - theirs) / (ours + theirs), first / 8
    context[38], context[39], context[40] = b.shots[0], b.shots[1], min(pace, 10) / 6
    return out, context
