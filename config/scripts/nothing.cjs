// Stands in for the parts of dockerode that build images or dial SSH: they are large, and never called.
module.exports = {};
