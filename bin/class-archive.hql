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

RESET;
WITH totals AS (SELECT name, day, sum(price * quantity / 2) AS total, stddev_samp(weight) AS spread FROM items GROUP BY name, day)
SELECT a.name, round(a.total / b.total, 2), rank() OVER (PARTITION BY a.name ORDER BY a.total DESC),
  avg(a.total) OVER (PARTITION BY a.day), sum(a.total) OVER (ORDER BY a.day ROWS UNBOUNDED PRECEDING)
FROM totals a FULL JOIN totals b ON a.name = b.name AND a.day = b.day + INTERVAL 1 DAY
WHERE coalesce(b.spread, 0) < 2 ORDER BY 1, 2 LIMIT 10;

SELECT substr(name, 1, 2), grouping(id), count(DISTINCT quantity), avg(price), min(price),
  sum(CASE WHEN name = 'a' THEN CAST(weight AS DECIMAL(12, 2)) ELSE 0 END)
FROM (SELECT 'x' AS tag, * FROM items UNION ALL SELECT 'y', * FROM items UNION ALL SELECT 'z', * FROM items) u
WHERE tag <> 'z' AND day BETWEEN '2026-01-01' AND CAST('2026-01-01' AS DATE) + INTERVAL 30 DAYS
GROUP BY ROLLUP (substr(name, 1, 2), id) HAVING abs(sum(price)) > 0.5 * (SELECT DISTINCT price FROM items WHERE id = 1);

SELECT * FROM (
  SELECT concat(a.name, '!') AS name, row_number() OVER (ORDER BY a.price) AS place
  FROM items a LEFT JOIN items b ON a.id = b.quantity
  WHERE b.name IS NULL AND a.price >= (SELECT avg(price) FROM items c WHERE c.name = a.name)
    AND a.id IN (SELECT id FROM items INTERSECT SELECT id FROM items EXCEPT SELECT quantity FROM items)
    AND a.id <= (SELECT max(id) FROM items) + (SELECT count(name) FROM items)) ranked
WHERE place <= 10;
