-- bin/tenon runs this once per build, in an empty folder, and archives the classes that it loads.
SET orc.compress=ZSTD;
INSERT OVERWRITE DIRECTORY 'items' STORED AS ORC
SELECT 1 AS id, 2L AS quantity, 'a' AS name, 1.5BD AS price, 0.5D AS weight, DATE '2026-01-01' AS day
UNION ALL SELECT 2, NULL, 'b', 2.5BD, 1.5D, DATE '2026-01-02';

INSERT OVERWRITE DIRECTORY 'pairs' STORED AS ORC
SELECT a.*, b.name AS other FROM items a JOIN items b ON a.id = b.id WHERE a.quantity > 0;

SET orc.compress=ZLIB;
CREATE EXTERNAL TABLE sorted (id int, name string) CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS
STORED AS ORC LOCATION 'sorted';
INSERT OVERWRITE TABLE sorted SELECT id, name FROM items;

SELECT c.name, count(*), sum(a.price * (1 - b.price)) AS total, avg(a.weight), max(a.day)
FROM items a, items b, items c
WHERE a.id = b.id AND b.name = c.name AND a.day >= DATE '2026-01-01' AND (c.name LIKE 'a%' OR c.id IN (2, 3))
  AND EXISTS (SELECT 1 FROM items d WHERE d.id = a.id AND d.name = 'a')
GROUP BY c.name ORDER BY total DESC LIMIT 10;

SET tenon.join.strategy=sort-merge-bucket;
SELECT * FROM sorted a JOIN sorted b ON a.id = b.id;

SET tenon.join.strategy=shuffle;
SELECT a.*, b.name FROM items a LEFT JOIN items b ON a.name = b.name LIMIT 1;
