/** One connection of a driver. It never keeps the process alive. */
export interface Link {
  /** A `sortid_store`. */
  kind: number;
  connect(): Promise<unknown>;
  /** Gives the first column of the last statement, and how many rows that changed. */
  run(text: string, isWrite: boolean): Promise<{ column: unknown[]; changed: number }>;
  /** Closes it at once, whatever it is doing. */
  drop(): void;
}

/** Where a lease gets its connections. */
export interface Source {
  kind: number;
  open(): Link | Promise<Link>;
  /** What no message may hold. */
  secrets: string[];
}
