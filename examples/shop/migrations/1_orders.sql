CREATE TABLE orders (
    id BIGINT PRIMARY KEY,
    email TEXT NOT NULL,
    cents BIGINT NOT NULL
);
