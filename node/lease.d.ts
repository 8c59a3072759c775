import type { Scheme, SortidError, Value, ValueOf } from "./index.js";

/** Milliseconds, or text such as "30s". */
export type Duration = number | string;

/** A `pg` client, or a `mysql2` connection of either kind. */
export interface Connection {
  query(...values: any[]): unknown;
}

/** A pool of `pg`, or of `mysql2` of either kind. */
export type Pool = Connection & ({ totalCount: number } | { getConnection: unknown });

/**
 * A `postgresql://` or `mysql://` URL, as text or a `URL`; a pool, whose settings the lease uses
 * for a connection of its own; or a function that opens a new one, which the lease closes.
 */
export type Store = string | { href: string } | Pool | (() => Connection | PromiseLike<Connection>);

export interface LeaseOptions {
  /** How long a worker stays taken after its last renewal: from 1 s to 24 h, and 30 s by default. */
  leaseTime?: Duration | null;
  /** The PostgreSQL schema of the table `sortid_leases`. */
  schema?: string | null;
}

export interface LeaseStatus {
  /** The worker's node fields, such as `{ datacenter: 0, worker: 3 }`. */
  fields: Record<string, number | bigint>;
  /** The time up to which the last claim or renewal allowed ids. */
  ceiling: Date | null;
  /** Why the last attempt to claim or renew failed, if it did. */
  error: SortidError | null;
}

export interface Lease<V extends Value = Value> {
  /** Makes ids under this lease, and none once it is closed. */
  readonly scheme: Scheme<V, string, true>;
  readonly status: LeaseStatus;
  /**
   * Waits until ids can be made, and renews the lease if that is due. Without a timeout it rejects
   * when the store fails; with one it keeps trying for that long.
   */
  ready(timeout?: Duration): Promise<void>;
  /** Stops ids at once, and gives the worker back. If the store fails, it is left to expire. */
  close(): Promise<void>;
}

/**
 * Takes a worker number from a database, and renews it until it is closed or the process exits.
 * @param spec such as "snowflake datacenter=lease worker=lease"
 */
export declare function lease<Spec extends string>(
  spec: Spec,
  store: Store,
  options?: LeaseOptions,
): Promise<Lease<ValueOf<Spec>>>;
