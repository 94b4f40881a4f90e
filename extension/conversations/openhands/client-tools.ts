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

/** The chat offers the task, and only the user starts it. */
export const CHILD_TOOL = {
  name: 'propose_child_conversation',
  description:
    'Offers the user a separate task that another agent can do in parallel, in its own copy of your files. It starts only if the user accepts, and you will not hear its result.',
  parameters: {
    type: 'object',
    properties: {
      task: { type: 'string', description: 'The whole task. The other agent sees nothing of this conversation.' },
    },
    required: ['task'],
  },
};
