// The seams between the page's JavaScript, the viewer and the workers.

interface SiteFile {
  name: string;
  /** Loaded by the browser itself, fetched as bytes, or fetched only where there is a GPU. */
  use: "page" | "bytes" | "gpu";
  bytes: number;
  sha256: string;
}

type ModuleFactory<Module> = (settings: {
  host: object;
  canvas?: HTMLCanvasElement;
  wasmBinary: Uint8Array;
  locateFile: (name: string) => string;
}) => Promise<Module>;

/** A view into WebAssembly's memory, which must be copied before it is kept. */
type WasmBytes = Uint8Array<ArrayBuffer>;

interface Window {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
}

interface ChosenFile {
  id: number;
  path: string;
}

interface PageLine {
  text: string;
  data?: Record<string, string>;
}

interface PageText {
  state: "loading" | "idle" | "working" | "done" | "error";
  unsaved: boolean;
  status: PageLine;
  privacy: PageLine;
  values: PageLine[];
  findings: PageLine[];
  flags: PageLine[];
  notices: PageLine[];
  grading: PageLine[];
  scans: PageLine[];
}

interface Control {
  id: number;
  role: "text" | "img" | "group" | "button" | "checkbox" | "textbox" | "slider";
  name: string;
  value: string;
  hint: string;
  description: string;
  /** A slider's, from 1 to `last`. */
  position: number;
  last: number;
  /** Left, top, width and height in device pixels. Empty while it is scrolled out of sight. */
  box: number[];
  on: boolean;
  disabled: boolean;
}

interface Twins {
  /** In reading order. */
  controls: Control[];
  /** A control's id, or 0. */
  focus: number;
  /** By the viewer, so the page must follow. */
  focus_moved: boolean;
  popup: "" | "menu" | "dialog";
  /** "Enter" and "Space", while they are shortcuts wherever the focus is. */
  claimed: string[];
  field: { text: string; hint: string; ground: string; line_px: number; padding_px: number };
}

interface Inference {
  network: string;
  shape: number[];
  values: Float32Array;
}

/** A size is -1 where the file leaves it free. */
type NetworkLayout = Record<"inputs" | "outputs", { is_float: boolean; shape: number[] }[]>;

/** What src/viewer exports. */
interface Viewer {
  start(settings: {
    workers: number;
    offline: boolean;
    secure: boolean;
    method: string;
    theme: string;
    text_percent: number;
    regular_font: Uint8Array;
    medium_font: Uint8Array;
  }): void;
  draw_frame(widthPx: number, heightPx: number, pixelRatio: number): void;
  page_lock_checked(locked: boolean): void;
  update_ready(): void;
  gl_restored(): void;
  report_error(text: string): void;

  input_arrived(): void;
  wheel(across: number, up: number, withCtrl: boolean): void;
  pressed_at(xPx: number, yPx: number, touch: boolean): void;
  pinch(xPx: number, yPx: number, movedXPx: number, movedYPx: number, factor: number): void;
  paste(text: string): void;
  use_touch(): void;
  activate_control(id: number): void;
  edit_control(id: number, value: string, entered: boolean): void;
  /** 0 for none. */
  focus_control(id: number): void;

  open_files(files: ChosenFile[]): void;
  /** A study has been saved over the open files of these paths. */
  files_replaced(files: ChosenFile[]): void;
  /** To a request with a ticket. `cause` is the name of the browser's error, or empty. */
  answered(ticket: number, result: unknown, cause: string): void;
  work_erased_elsewhere(): void;

  worker_ready(worker: number, locked: boolean, gpu: boolean): void;
  worker_replied(worker: number, header: string, buffers: ArrayBuffer[]): void;
  worker_crashed(worker: number, path: string): void;
  worker_unusable(worker: number, cause: string): void;
  gpu_failed(cause: string): void;
  /** The second is negative without a GPU. */
  self_test_done(wasmMs: number, gpuMs: number): void;
}

/** What src/viewer/browser calls. */
interface ViewerHost extends WorkHost {
  request_frame(delayMs: number): void;
  post(worker: number, header: string, buffers: WasmBytes[], fileIds: number[]): void;
  /** Answers with a `NetworkLayout`, or with why the runtime refused it. */
  add_model(ticket: number, network: string, bytes: WasmBytes): void;
  run_self_test(): void;
  show_text(json: string): void;
  show_controls(json: string): void;
  set_cursor(name: string): void;
  set_address_option(name: string, value: string): void;
  address_option(name: string): string;
  address(): string;
  pick_scans(folder: boolean): void;
  pick_other(ticket: number, accept: string): void;
  read_whole(ticket: number, fileId: number, mostBytes: number): void;
  save(name: string, type: string, bytes: WasmBytes): void;
  save_svg_as_png(name: string, svg: string): void;
  copy_text(text: string): boolean;
  draw_text(text: string, sizePx: number, heightPx: number): Uint8Array;
  apply_update(): void;
}

interface WorkLabel {
  key: string;
  fingerprint: string;
  reader: string;
  time_s: number;
  last_change: string;
}

/** The part that keeps and exports work. */
interface WorkHost {
  add_piece(bytes: WasmBytes): void;
  save_pieces(ticket: number, name: string): void;
  drop_pieces(): void;
  print(html: string): void;
  copy_svg_as_png(ticket: number, svg: string): void;
  save_canvas_part(name: string, left: number, top: number, width: number, height: number): void;
  list_work(ticket: number): void;
  store_work(ticket: number, label: WorkLabel, record: WasmBytes): void;
  load_work(ticket: number, key: string): void;
  discard_work(ticket: number, key: string): void;
  erase_all_work(ticket: number): void;
}

/** What src/worker exports. */
interface WorkerCore {
  begin(header: string, buffers: ArrayBuffer[], files: (File | undefined)[], onGpu: boolean): void;
  begin_known_block(onGpu: boolean): void;
  gpu_agrees(): boolean;
  pending(): Inference | null;
  accept(outputs: import("onnxruntime-web").Tensor[]): void;
  fail(cause: string): void;
  tensors_agree(
    a: import("onnxruntime-web").Tensor[],
    b: import("onnxruntime-web").Tensor[],
  ): boolean;
}

/** What src/worker calls. */
interface WorkerHost {
  /** The slices' bytes, one after another, or null if the file cannot be read whole. */
  read(slices: Blob[], path: string): Uint8Array | null;
  reply(header: string, buffers: WasmBytes[]): void;
}

interface WorkerStart {
  kind: "start";
  gpu: boolean;
  ownAddress: string;
  lockUrl: string;
  coreUrl: string;
  coreWasm: Blob;
  runtimeUrl: string;
  runtimeWasm: Blob;
  models: Map<string, Blob>;
}

type WorkerOrder =
  | WorkerStart
  | { kind: "self-test" }
  | { kind: "model"; network: string; file: Blob; inspect: boolean }
  | { kind: "request"; header: string; buffers: ArrayBuffer[]; files: (File | undefined)[] };

type WorkerReport =
  | { kind: "reply"; header: string; buffers: ArrayBuffer[] }
  | { kind: "layout"; layout: NetworkLayout | string }
  | { kind: "ready"; locked: boolean; gpu: boolean }
  | { kind: "self-test"; times: { wasm_ms: number; gpu_ms?: number } }
  | { kind: "crashed"; path: string; cause: string }
  | { kind: "gpu-failed"; path: string; cause: string };

// The build puts these in front of the service worker.
declare const siteFiles: SiteFile[];
declare const siteVersion: string;
