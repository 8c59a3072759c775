import { scheme } from "sortid";
import { Column, Entity, PrimaryColumn } from "typeorm";
import { type CustomerId, customerIds } from "./ids.js";

const stored = scheme(customerIds.spec, { form: "uuid" });
const transformer = {
  to: (id?: CustomerId) => id && customerIds.parse(id).to(stored),
  from: (cell: string | null) => cell && stored.parse(cell).to(customerIds),
};

@Entity("customers")
export class Customer {
  @PrimaryColumn("uuid", { transformer })
  id!: CustomerId;

  @Column("text")
  name!: string;
}

@Entity("orders")
export class Order {
  @PrimaryColumn("bigint")
  id!: string;

  @Column("uuid", { transformer })
  customer_id!: CustomerId;

  @Column("integer")
  total!: number;
}
