import leasing from "./lease.js";

export const { lease } = leasing;
