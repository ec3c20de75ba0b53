// The data that figure.js draws, and the part of Vega that chart.js uses.
// seqcore/charts/panels.py documents the fields of steps, panels and quizzes.

type FigureStrings = Record<string, string>;
type FigureExport = "svg" | "png" | "csv" | "html" | "link";
type FigurePinHandler = (position: number, label: string) => void;

interface FigureComponent {
  data: FigurePayload;
  parentElement: ShadowRoot;
  setTriggerValue(name: string, value: unknown): void;
}

interface FigureTable {
  header: string[];
  rows: string[][];
  highlighted_row?: number;
  bars?: number[];
}

interface FigurePanel {
  title: string;
  formula_lines?: string[];
  notes?: string[];
  tables?: FigureTable[];
  pin_button?: { position: number; label: string; is_pinned: boolean };
  pin_menu?: { position: number; labels: string[] };
  unit?: number;
}

interface FigureQuestion {
  cell_name: string;
  log_value: number;
  backpointers: string[];
}

/** What a student has entered for a question. */
interface FigureAnswer {
  value: string;
  backpointer: string;
}

interface FigureQuiz {
  question_id: string;
  inputs: FigurePanel;
  questions: FigureQuestion[];
  backpointer_options: string[];
  uses_logarithms: boolean;
  result_messages: string[];
  source?: import("./api.js").QuizSource;
}

/** A Vega-Lite specification with layers. */
interface LayeredSpec {
  layer: { encoding: object }[];
}

/** The fields that the rows of all datasets share. */
interface FigureMark {
  x: number;
  y: number;
  first_step?: number;
  last_step?: number;
}

/** The fields of a row in the dataset "boxes" that locate a cell. */
interface FigureBox extends FigureMark {
  key: string;
  x2: number;
}

interface FigureStep {
  caption: string;
  keys: string[];
  scroll_x: number;
  quiz: FigureQuiz | null;
}

interface FigurePayload {
  name: string;
  /** While it is unchanged, new data keeps the current step and the selected cell. */
  identity: string;
  language: string;
  /** A Vega-Lite specification as JSON, or null for the shared specification. */
  custom_spec: string | null;
  datasets: Record<string, FigureMark[]>;
  width: number;
  height: number;
  steps: FigureStep[];
  panels: Record<string, FigurePanel>;
  /** The minimum width of the panel, or 0 if the figure has no panels. */
  panel_width: number;
  /** The result, which only the last step shows. */
  notes: string[];
  warning: string;
  csv: string;
  /** An index into `steps`, or -1 for the last step. */
  initial_step: number;
  initial_key: string;
  /** The names under which a URL holds the step and the selected cell. Only pages have them. */
  query_parameters?: { step: string; key: string };
  /** Whether the server marks quiz attempts, and counts them for the teacher. */
  submits_quiz: boolean;
  strings: FigureStrings;
}

interface VegaView {
  signal(name: string, value: unknown): VegaView;
  data(name: string, rows: object[]): VegaView;
  width(pixels: number): VegaView;
  height(pixels: number): VegaView;
  runAsync(): Promise<VegaView>;
  toImageURL(format: string, scale: number): Promise<string>;
  finalize(): void;
  addEventListener(
    type: string,
    handler: (event: Event, item?: { datum?: { key?: string } }) => void,
  ): void;
}
