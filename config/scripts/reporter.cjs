const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's usual report, and its counts in a file for the closing line. */
module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () =>
      writeFileSync(`${process.env.AGENT_CANVAS_TEST_RUN}/stats.json`, JSON.stringify(runner.stats)),
    );
  }
};
