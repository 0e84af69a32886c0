SELECT id, id % 2 = 0 AS flag, CAST(id - 128 AS TINYINT) AS tiny, CAST(id * 1000 AS SMALLINT) AS small,
  CAST(id AS BIGINT) * 4000000000 AS big, CAST(id / 4 AS FLOAT) AS quarter, CAST(id / 8 AS DOUBLE) AS eighth,
  CAST(money AS DECIMAL(7,2)) AS price, CAST(money AS DECIMAL(18,4)) AS total, CAST(money AS DECIMAL(38,20)) AS wide,
  word, CAST(word AS VARCHAR(9)) AS bounded, CAST(word AS BINARY) AS bytes,
  CAST(substr(moment, 1, 10) AS DATE) AS born, CAST(moment AS TIMESTAMP) AS seen,
  if(id = 3, NULL, array(id, if(id = 2, NULL, 7))) AS numbers,
  map('k', word, 'other', 'x') AS labels,
  named_struct('name', word, 'points', array(named_struct('x', id, 'y', array(word)))) AS shape
FROM (
  SELECT 1 AS id, '12345.67' AS money, 'crème' AS word, '2021-07-01 12:00:00.123456' AS moment
  UNION ALL SELECT 2, '-0.01', '', '1969-12-31 23:59:59.5'
  UNION ALL SELECT 3, CAST(NULL AS STRING), CAST(NULL AS STRING), CAST(NULL AS STRING)
  UNION ALL SELECT 4, '-99999.99', 'crème', '1500-02-28 01:02:03'
  UNION ALL SELECT 5, '0', 'zebra', '0001-01-01 00:00:00'
  UNION ALL SELECT 6, '1.5', 'crème', '1880-05-05 05:05:05'
  UNION ALL SELECT 7, '1.5', 'a', '9999-12-30 23:59:59'
) given
