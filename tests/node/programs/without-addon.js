"use strict";
// Preload this to run sortid on WebAssembly.

process.dlopen = () => {
  throw new Error("this test allows no addon");
};
