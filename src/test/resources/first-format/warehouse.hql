CREATE TABLE buckets (k INT, v STRING) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC;
INSERT INTO buckets VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
CREATE TABLE vacant STORED AS ORC AS SELECT 1 AS k, 'x' AS v WHERE 1 = 0;
CREATE TABLE counted (v STRING);
INSERT INTO counted VALUES ('hot'), ('hot'), ('hot'), ('cold');
