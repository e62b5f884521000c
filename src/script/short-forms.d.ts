interface Item { ref: string; role: string; name: string; text: string; value?: string; url?: string; checked?: boolean }
type Row = Record<string, string>;
/** A text, a ref, CSS, or something that `find` or `extract` gave. */
type What = string | Item | Row;
interface StepResult { url?: string; changes?: string; sent?: string[]; unverified?: true; [more: string]: any }
type More<Tool extends keyof Params> = Partial<Params[Tool]> & { optional?: boolean };

/** The row of `wu-browser run --csv`, with the values of `--set`. */
declare const row: Row;
declare function navigate(url: string): Promise<StepResult>;
declare function press(key: string, more?: More<"press">): Promise<StepResult>;
/** A number is a pause in milliseconds. */
declare function wait(what: What | number, more?: More<"wait">): Promise<StepResult>;
declare function click(what: What, more?: More<"click">): Promise<StepResult>;
declare function hover(what: What, more?: More<"hover">): Promise<StepResult>;
declare function fill(fields: Record<string, string | number | boolean | string[]>, submit?: What | boolean, more?: More<"fill">): Promise<StepResult>;
declare function type(text: string, more?: More<"type">): Promise<StepResult>;
declare function select(what: What, value: string | string[], more?: More<"select">): Promise<StepResult>;
declare function upload(what: What, paths: string | string[], more?: More<"upload">): Promise<StepResult>;
declare function read(what?: What, more?: More<"read">): Promise<string>;
declare function text(what?: What, more?: More<"read">): Promise<string>;
declare function find(what: What, more?: More<"find">): Promise<Item[]>;
declare function extract(what: What, more?: More<"extract">): Promise<Row[]>;
declare function download(url: string): Promise<StepResult>;
/** Writes a file in `--downloads`, and gives its path. */
declare function save(name: string, value: unknown): Promise<string>;
/** Reads a file under `--files`: a table as rows, JSON as its value, and any other as text. */
declare function load(name: string): Promise<any>;
