import instance from "#wasm-instance";

export const { scheme, setClock, useClock } = instance.testing;
