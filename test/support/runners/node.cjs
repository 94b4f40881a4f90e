const { runMocha } = require('./mocha');

void runMocha().then((failures) => process.exit(failures > 0 ? 1 : 0));
