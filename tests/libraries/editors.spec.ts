// Rich-text and code editors.

import { expect } from "../support";
import { library } from "./support";

const LONG = "A line that is long enough to count.\n".repeat(8) + "End";
/** Each editor starts with "Start", and its model gives its lines. */
const steps = (selector) => [
  ["type", { selector, text: " and more" }, "Start and more"],
  ["type", { selector, text: "\nsecond" }, "Start and more\nsecond"],
  ["press", { key: "Backspace" }, "Start and more\nsecon"],
  ["type", { selector, text: "New", clear: true }, "New"],
  ["type", { selector, text: LONG, clear: true }, LONG],
  ["type", { selector, text: "", clear: true }, ""],
  ["type", { selector, text: "again" }, "again"],
  ["type", { selector, text: "ia", replace: "ai" }, "agian"],
  ["type", { selector, text: "Once ", at: "start" }, "Once agian"],
  ["press", { key: "Control+a" }],
  ["press", { key: "Control+x" }, ""],
  ["press", { key: "Control+v" }, "Once agian"],
  ["read", { selector, format: "text" }, "Once agian", (text) => expect(text).toBe("Once agian")],
];

library("ProseMirror", {
  source: `import { EditorState } from "prosemirror-state"; import { EditorView } from "prosemirror-view"; import { schema } from "prosemirror-schema-basic";
    import { baseKeymap } from "prosemirror-commands"; import { keymap } from "prosemirror-keymap"; import "prosemirror-view/style/prosemirror.css";
    const doc = schema.node("doc", null, [schema.node("paragraph", null, [schema.text("Start")])]);
    const view = new EditorView(app, { state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }) });
    window.model = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\\n");`,
  steps: steps(".ProseMirror"),
});

library("Lexical", {
  html: "<div id=editor contenteditable></div>",
  source: `import { createEditor, $getRoot, $createParagraphNode, $createTextNode } from "lexical"; import { registerRichText } from "@lexical/rich-text";
    const lexical = createEditor({ onError: reportError }); lexical.setRootElement(editor); registerRichText(lexical);
    lexical.update(() => $getRoot().append($createParagraphNode().append($createTextNode("Start"))));
    window.model = () => lexical.getEditorState().read(() => $getRoot().getChildren().map((line) => line.getTextContent()).join("\\n"));`,
  steps: steps("#editor"),
});

library("Slate", {
  source: `import { createEditor, Node } from "slate"; import { Slate, Editable, withReact } from "slate-react";
    const editor = withReact(createEditor());
    mount(() => <Slate editor={editor} initialValue={[{ children: [{ text: "Start" }] }]}><Editable placeholder="Write here" /></Slate>);
    window.model = () => editor.children.map(Node.string).join("\\n");`,
  steps: steps("[role=textbox]"),
});

library("Quill", {
  html: "<p>Start</p>",
  source: `import Quill from "quill"; import "quill/dist/quill.core.css"; const quill = new Quill(app); window.model = () => quill.getText().slice(0, -1);`,
  steps: steps(".ql-editor"),
});

library("CodeMirror", {
  source: `import { EditorView, basicSetup } from "codemirror"; const view = new EditorView({ doc: "Start", extensions: [basicSetup], parent: app });
    window.model = () => view.state.doc.toString();`,
  steps: steps(".cm-editor"),
});

library("Monaco", {
  source: `import * as monaco from "./node_modules/monaco-editor/esm/vs/editor/editor.api.js"; app.style.height = "300px";
    const editor = monaco.editor.create(app, { value: "Start" }); window.model = () => editor.getValue();`,
  steps: steps(".monaco-editor"),
});

library("Ace", {
  html: "Start",
  source: `import ace from "ace-builds"; app.style.height = "300px"; const editor = ace.edit(app); window.model = () => editor.getValue();`,
  steps: steps(".ace_editor"),
});

library("Draft.js", {
  source: `import { Editor, EditorState, ContentState } from "draft-js"; import "draft-js/dist/Draft.css";
    mount(() => {
      const [state, setState] = React.useState(() => EditorState.createWithContent(ContentState.createFromText("Start")));
      window.model = () => state.getCurrentContent().getPlainText();
      return <Editor editorState={state} onChange={setState} />;
    });`,
  steps: steps("[role=textbox]"),
});

library("Trix", {
  html: "<input id=content type=hidden value=Start><trix-editor input=content></trix-editor>",
  source: `import "trix"; import "trix/dist/trix.css"; window.model = () => app.lastChild.editor.getDocument().toString().slice(0, -1);`,
  steps: steps("trix-editor"),
});

library("CodeMirror 5", {
  source: `import CodeMirror from "codemirror5"; import "codemirror5/lib/codemirror.css"; const editor = CodeMirror(app, { value: "Start" });
    window.model = () => editor.getValue();`,
  steps: steps(".CodeMirror"),
});
