import instance from "./instance.js";

export const { scheme, setClock, useClock } = instance.testing;
