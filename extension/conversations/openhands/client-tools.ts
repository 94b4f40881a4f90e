/** The server acknowledges a call to it at once. A window that shows the conversation then acts on it. */
export const SHOW_TOOL = {
  name: 'show_in_editor',
  description:
    "Shows the user a file in their editor, or a preview of a web page that you are serving on localhost. Use it when they ask to see something, or for a result that they should look at. Give either 'path' or 'url'.",
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'The absolute path of the file.' },
      line: { type: 'integer', description: 'The line to reveal, counted from 1.' },
      url: { type: 'string', description: 'An http address on localhost.' },
    },
  },
};
