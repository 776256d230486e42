// Starts `playproof lsp` when a Ceptre file is opened.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

exports.activate = (context) => {
  const command = workspace.getConfiguration("ceptre").get("playproof");
  const client = new LanguageClient("ceptre", "Ceptre", { command, args: ["lsp"] }, { documentSelector: ["ceptre"] });
  context.subscriptions.push(client);
  return client.start();
};
