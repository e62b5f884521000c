// Prints the manifest of Claude Desktop's bundle, for the command whose file's name and version are the arguments.

const [program, version] = process.argv.slice(2);
const manifest = {
  manifest_version: "0.3",
  name: "wu-browser",
  version,
  description: "Lets Claude see and operate the pages that you switch on, in your own browser",
  long_description: "It needs the wu-browser extension in your browser. Run `wu-browser install` once, and load the extension as that says.",
  author: { name: "The wu-browser developers" },
  license: "MIT",
  icon: "icon.png",
  server: {
    type: "binary",
    entry_point: program,
    mcp_config: { command: `\${__dirname}/${program}`, args: ["mcp"] },
  },
  tools_generated: true,
  compatibility: { platforms: [process.platform] },
};
console.log(JSON.stringify(manifest, null, 2));
