// What the host and the page say to each other, as JSON over the WebSocket at `<link>/ws?lang=xx`.
// Places and lengths are in squares; widths, offsets and text sizes are in CSS pixels.

export type Point = [number, number];
/** CSS: `#rrggbb` or `#rrggbbaa`. */
export type Colour = string;
/** Fetched from `<link>/image/<name>`. A name holds for one connection. */
export type ImageName = string;
/** A list of marks that came in some message's `parts`. */
export type PartName = string;

interface Common {
  /** Drawn only from this many pixels to a square. */
  least?: number;
  /** The middle of the token that this belongs to. It goes along when that token walks. */
  who?: Point;
}

export type Mark = Common &
  (
    | {
        is: "squares";
        size: Point;
        shift: Point;
        alpha: number;
        /** Value, count, value, count…, row after row. A value with no look is left as it is. */
        runs: number[];
        looks: Record<string, { colour?: Colour; image?: ImageName }>;
      }
    /** `ends` holds ax, ay, bx, by, …; the pen is `thickness` squares wide, and at least `width`. */
    | { is: "strokes"; ends: number[]; colour: Colour; width: number; thickness: number; dashed: boolean }
    /** Filled by the even-odd rule. */
    | { is: "area"; rings: Point[][]; colour: Colour }
    /**
     * Dusk, glows and fog that follow one another make one light, which multiplies all below it.
     * A ring of `steps` holds x, y, then the way to each next point, in 32nds of a square.
     */
    | { is: "dusk"; within: Point; colour: Colour }
    /** Its colour goes by the distance from `at`. */
    | { is: "glow"; steps: number[][]; at: Point; stops: [number, Colour][] }
    /** Outside the rings. If `inward`, all of its softness lies inside them. */
    | { is: "fog"; steps: number[][]; within: Point; colour: Colour; inward: boolean }
    | { is: "cloud"; steps: number[][]; colour: Colour }
    /** With `within`, it is dashed, and drawn only over a board of that size. */
    | { is: "ring"; at: Point; radius: number; colour: Colour; width: number; within: Point | null }
    /** Centred on `at`. */
    | { is: "image"; at: Point; size: number; image: ImageName; alpha: number }
    /**
     * Of the map's picture, from its top left corner. One at the same place may take its place. Asked for
     * with `?since=<the one held>`, it may come as a patch, to be laid at the pixel in the header `Patch-At`.
     */
    | { is: "piece"; at: Point; size: Point; image: ImageName }
    /** Text or an icon on a rounded plate. It was laid out for `zoom`, if given, and scales from that. */
    | {
        is: "tag";
        at: Point;
        text: string;
        colour: Colour;
        plate: Colour | null;
        offset: Point;
        size: number;
        image: ImageName | null;
        zoom?: number;
        /** It gives way to tokens and other tags. */
        loose: boolean;
        /** The radius of a token at `at`. It stands next to that, or else on it; a `name` is left out instead. */
        beside?: number;
        name?: boolean;
      }
  );

export interface Card {
  mark: string;
  name: string;
  image: ImageName;
  /** From 0 to 1. */
  health: number;
  health_colour: Colour;
  at: Point;
  facts: string[];
  active?: boolean;
}

export interface Button {
  label: string;
  image: ImageName;
  order: object;
  /** Why it cannot be given. */
  refusal: string | null;
  /** On a keyboard; "" for none. */
  key: string;
  /** Ending the turn carries it out first. */
  ends: boolean;
  /** After a move that gets to `from` with no surprise, fire at the figure `at`. */
  then?: { from: Point; at: Point };
}

/** A line from the side. Its marks are placed within `size`, and all of it is scaled to fit. */
export interface SideView {
  size: Point;
  marks: Mark[];
  label: string;
}

export type Legend = { image: ImageName; text: string }[];

export interface Shot {
  /** Of the shading, under the game master's answer. */
  legend?: Legend;
  title: string;
  lines: string[];
  side_view?: SideView | null;
  dice: { image: ImageName; face: number; label: string }[];
  /** For a screen: each figure's name, what became of it, and whether it was hit. */
  results?: [string, string, boolean][];
  /** Which of the lines a screen leaves out, since the results say enough. */
  spare?: number[];
  /** For so long it stays on a screen, whatever happens next. */
  seconds?: number;
  /** Of all who took part, for a screen to frame. */
  places?: Point[];
}

export interface Tool {
  id: string;
  label: string;
  image: ImageName;
  key: string;
  hint: string;
  /** Between `still` and `rest`, while the tool is in hand. */
  under: PartName[];
}

export interface Turn {
  figure: Card;
  /** The marks of the figures that a tap picks, in deployment and free play. */
  pickable: string[];
  /** Left, and of how many. */
  halves: [number, number] | null;
  /** What they are counted in. */
  budget: string | null;
  /** Whether the turn can still pay for an attack. */
  armed: boolean;
  tools: Tool[];
  buttons: Button[];
  end: Button | null;
  /** Above `still`, while nothing is previewed. */
  idle: PartName[];
  /** Nothing is left but to end it. */
  spent: boolean;
  /** The last turn's watch, again. */
  watch: Button | null;
  concede: Button | null;
}

export interface Steering {
  centre: Point | null;
  /** Squares over the width of the board's room. */
  across: number | null;
  /** Device pixels to a square. It overrules `across`. */
  scale: number | null;
  frozen: boolean;
}

/** A key that is null or missing has nothing to show. With a `notice` there is no board. */
export interface State {
  number: number;
  notice?: string | null;
  title?: string | null;
  about?: string | null;
  lesson?: { step: string; text: string; task: string } | null;
  side?: string | null;
  colour?: Colour | null;
  size?: Point | null;
  /** Two corners of the explored ground. */
  known?: Point[] | null;
  /** Ground, fog and walls. */
  still?: PartName[] | null;
  /** Figures and evidence. Tags go above all else. */
  rest?: PartName[] | null;
  figures?: Card[] | null;
  stage?: string | null;
  status?: string | null;
  focus?: Point | null;
  order?: Card[] | null;
  objectives?: { text: string; struck: boolean }[] | null;
  legend?: Legend | null;
  log?: { text: string; tone: "plain" | "attack" | "alert" }[] | null;
  shot?: Shot | null;
  result?: { title: string; text: string; story: string[] } | null;
  undo?: boolean | null;
  /** Only while this seat can act. */
  turn?: Turn | null;
  /** Tools that spend nothing. A seat has them at any moment. */
  questions?: Tool[] | null;
  /** It is new when its `id` or the number of its lines changes. */
  since?: { id: string; title: string; lines: NonNullable<State["log"]> } | null;
  /** The side's own objectives. `progress` is what is done, and what is needed. */
  mission?: { text: string; struck: boolean; progress: [number, number] | null; threat: boolean }[] | null;
  /** On a screen: the game master's question, answered from what the screen's side knows. */
  answer?: (Drawn & { focus: Point; places: Point[]; legend: Legend }) | null;
  steering?: Steering | null;
}

/** Something that happened, shown for a while in place of the state's `rest`. */
export interface Beat {
  seconds: number;
  rest: PartName[];
  focus?: Point | null;
  /** The marks whose `who` is its last point walk along it. */
  path?: Point[];
  /** Drawn on top, evenly spread over `seconds`. */
  frames?: PartName[][];
  /** After so many seconds, `landed` takes the place of `rest`, and the shot's result is told. */
  lands?: number;
  landed?: PartName[];
  shot?: Shot;
}

/** Any kind can be drawn as its value, its text and its aside. */
export interface Row {
  kind: "banner" | "heading" | "text" | "note" | "figure" | "number" | "modifier" | "sum";
  text: string;
  value: string;
  aside: string;
  colour: Colour;
  image: ImageName | null;
}

/** What one game says of a shot. */
export interface Opinion {
  game: string;
  headline: string;
  chance: string;
  reason: string;
  effect: string;
  colour: Colour;
  image: ImageName;
}

export interface Drawn {
  compared: Opinion[] | null;
  title: string;
  lines: string[];
  colour: Colour;
  side_view: SideView | null;
  /** Below the figures, and above them. */
  under: PartName[];
  over: PartName[];
}

/** How a tool is being used. The page only hands it back. */
export interface Manner {
  start?: Point | null;
  named?: string[] | null;
  other?: boolean;
  option?: string;
  stretch?: number;
}

export interface Aim extends Manner {
  t: "aim";
  tool: string;
  at: Point;
  tap?: boolean;
  fixed?: boolean;
}

export interface Preview extends Drawn {
  t: "preview";
  number: number;
  /** What to do next, in place of the tool's. */
  hint: string;
  /** The long form of `title` and `lines`. */
  rows: Row[];
  /** Of the field of fire, if one is shown. */
  legend: Legend;
  /** For the aims that follow a tap or a choice. */
  manner: Manner;
  /** A tap fixes it, although it has no button. */
  holds: boolean;
  card: Card | null;
  /** The first is the main one. */
  buttons: Button[];
  /** With a mouse, one click gives the main order. */
  quick: boolean;
  choices: { label: string; on: boolean; aim: Aim }[];
}

/** The board as it was at a line of the log. */
export interface Moment {
  t: "moment";
  text: string;
  still: PartName[];
  rest: PartName[];
  focus: Point | null;
}

/** Each gets exactly one `Answer`, in order. `rolls: []` asks to roll real dice. */
export type Question =
  | Aim
  | { t: "order"; number: number; order: object; rolls?: number[] }
  | { t: "undo"; number: number }
  | { t: "point"; at: Point }
  | { t: "log" }
  /** `back` counts lines from the log's end. */
  | { t: "recall"; number: number; back: number }
  | { t: "alive" };

export type Answer =
  | Preview
  | Moment
  | { t: "log"; number: number; lines: NonNullable<State["log"]> }
  | { t: "done" }
  | { t: "refused"; text: string }
  /** Give the order again, with one more face in `rolls`. */
  | { t: "dice"; label: string; sides: number }
  | { t: "alive" };

export interface Hello {
  t: "hello";
  kind: "seat" | "screen";
  language: string;
  languages: Record<string, string>;
  words: Record<string, string>;
  icons: Record<string, ImageName>;
}

export type News =
  | Hello
  /** Only the keys that changed. Its parts are kept until a later one says to forget them. */
  | { t: "state"; set: Partial<State>; beats: Beat[]; forget: PartName[] }
  | { t: "pointed"; at: Point };

/** The parts of any message but a state serve that message alone. */
export type Message = (News | Answer) & { parts: Record<PartName, Mark[]> };
