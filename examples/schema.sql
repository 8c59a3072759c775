-- The tables that the example applications share.
CREATE TABLE customers (
    id uuid PRIMARY KEY, -- typeid prefix=customer
    name text NOT NULL
);

CREATE TABLE orders (
    id bigint PRIMARY KEY, -- snowflake datacenter=lease worker=lease
    customer_id uuid NOT NULL REFERENCES customers,
    total integer NOT NULL
);
