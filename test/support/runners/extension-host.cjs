// VS Code calls `run` inside its extension host.
require('../../../config/scripts/typescript.cjs');

exports.run = async () => {
  const failures = await require('./mocha').runMocha();
  if (failures > 0) throw new Error(`${failures} failed`);
};
