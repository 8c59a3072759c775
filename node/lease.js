"use strict";

const { lease } = require("./lease/lease.js");

module.exports = { lease };
