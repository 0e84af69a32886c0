// The statements that Tenon runs, apart from SET, RESET, SOURCE, DFS and those of jars and files, whose arguments are free text.
//
// Nearly every choice is made within a few tokens, which keeps the parser's warm-up short. Operators are read in loops, not
// by recursion, so that a long chain makes a wide tree rather than a deep one.
grammar HiveQl;

options { caseInsensitive = true; }

single: statement EOF;

statement
    : explain? query nextInsert*                                                          # run
    | USE identifier                                                                      # use
    | CREATE (DATABASE | SCHEMA) ifNotExists? identifier comment? location?
      (WITH DBPROPERTIES properties)?                                                     # createDatabase
    | explain? CREATE TEMPORARY? (EXTERNAL | TRANSACTIONAL)? TABLE ifNotExists? tableName
      (LIKE model=tableName | stored=columns)? comment?
      (PARTITIONED BY (partitions=columns | names))? bucketing? skew? rowFormat? fileFormat?
      location? (TBLPROPERTIES properties)? (AS query)?                                   # createTable
    | DROP (DATABASE | SCHEMA) (IF EXISTS)? identifier cascade?                           # dropDatabase
    | ALTER (TABLE | VIEW) tableName partition? alteration                                # alter
    | MSCK REPAIR? TABLE tableName (kind=(ADD | DROP | SYNC) PARTITIONS)?                 # repair
    | TRUNCATE TABLE? tableName partition? FORCE?                                         # truncate
    | LOAD DATA LOCAL? INPATH string OVERWRITE? INTO TABLE tableName partition?           # load
    | DROP TABLE (IF EXISTS)? tableName PURGE?                                            # dropTable
    | CREATE (OR REPLACE)? TEMPORARY? VIEW ifNotExists? tableName ('(' viewColumn (',' viewColumn)* ')')?
        comment? (TBLPROPERTIES properties)? AS query                                     # createView
    | DROP VIEW (IF EXISTS)? tableName                                                    # dropView
    | CREATE TEMPORARY MACRO identifier '(' (column (',' column)*)? ')' expression        # createMacro
    | DROP TEMPORARY MACRO (IF EXISTS)? identifier                                        # dropMacro
    | ANALYZE TABLE tableName partition? COMPUTE STATISTICS
        (NOSCAN | FOR COLUMNS (identifier (',' identifier)*)?)?                           # analyze
    | SHOW FUNCTIONS (LIKE? string)?                                                      # showFunctions
    | (DESCRIBE | DESC) FUNCTION (identifier '.')? word                                   # describeFunction
    | CREATE TEMPORARY? FUNCTION tableName AS string (USING resource (',' resource)*)?    # createFunction
    | DROP TEMPORARY? FUNCTION (IF EXISTS)? tableName                                     # dropFunction
    | (DESCRIBE | DESC) (DATABASE | SCHEMA) EXTENDED? identifier                          # describeDatabase
    | (DESCRIBE | DESC) full=(FORMATTED | EXTENDED)? tableName partition?                 # describe
    | SHOW (DATABASES | SCHEMAS) (LIKE? string)?                                          # showDatabases
    | SHOW (TABLES | VIEWS) ((IN | FROM) identifier)? (LIKE? string)?                     # showTables
    | SHOW PARTITIONS tableName partition?                                                # showPartitions
    | SHOW TBLPROPERTIES tableName ('(' string ')')?                                      # showProperties
    | SHOW CREATE TABLE tableName                                                         # showCreateTable
    ;

resource: identifier string;
explain: EXPLAIN (EXTENDED | DEPENDENCY | ANALYZE)?;

// Tables.

ifNotExists: IF NOT EXISTS;
tableName: (database=identifier '.')? table=identifier;
columns: '(' column (',' column)* ')';
column: identifier type (NOT NULL)? comment?;
viewColumn: identifier comment?;
comment: COMMENT string;
location: LOCATION string;
properties: '(' (property (',' property)*)? ')';
property: key=string '=' text=string;

bucketing: CLUSTERED BY names (SORTED BY '(' sortColumn (',' sortColumn)* ')')? INTO INTEGER BUCKETS;
sortColumn: identifier (ASC | DESC)?;
skew: SKEWED BY names ON tuples;
tuples: '(' tuple (',' tuple)* ')';
tuple: constant | '(' constant (',' constant)* ')';
constant: negative='-'? literal;

rowFormat: ROW FORMAT (DELIMITED delimiter* | SERDE string (WITH SERDEPROPERTIES properties)?);
delimiter
    : kind=(FIELDS | LINES) TERMINATED BY string
    | kind=COLLECTION ITEMS TERMINATED BY string
    | kind=MAP KEYS TERMINATED BY string
    | kind=ESCAPED BY string
    | kind=NULL DEFINED AS string
    ;
fileFormat: STORED AS (INPUTFORMAT input=string OUTPUTFORMAT output=string | identifier);

alteration
    : RENAME TO (partition | tableName)                                                   # rename
    | ADD ifNotExists? newPartition (','? newPartition)*                                  # addPartitions
    | DROP (IF EXISTS)? partitionRange (',' partitionRange)* PURGE?                       # dropPartitions
    | RECOVER PARTITIONS                                                                  # recoverPartitions
    | (ADD | REPLACE) COLUMNS columns cascade?                                            # listColumns
    | CHANGE COLUMN? old=identifier column (FIRST | AFTER after=identifier)? cascade?     # changeColumn
    | SET (TBLPROPERTIES | SERDEPROPERTIES) properties                                    # setProperties
    | UNSET (TBLPROPERTIES | SERDEPROPERTIES) (IF EXISTS)? '(' string (',' string)* ')'   # unsetProperties
    | SET SERDE string (WITH SERDEPROPERTIES properties)?                                 # setSerDe
    | SET FILEFORMAT (INPUTFORMAT input=string OUTPUTFORMAT string SERDE serDe=string | identifier)  # setFormat
    | SET location                                                                        # setLocation
    ;
cascade: CASCADE | RESTRICT;
newPartition: partition location?;
partitionRange: PARTITION '(' partitionBound (',' partitionBound)* ')';
partitionBound: identifier operator=('=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=') constant;

type: identifier (PRECISION | WITH LOCAL TIME ZONE)? ('(' INTEGER (',' INTEGER)? ')' | '<' member (',' member)* '>')?;
member: (word ':')? type comment?;

// Queries.

query: with? (insert with?)? body (setOperator body)* arrangement;
body
    : (from insert? select | select from?) clauses   # block
    | VALUES row (',' row)*                          # values
    | '(' query ')'                                  # enclosed
    ;
row: '(' expressions ')';
setOperator: kind=(UNION | INTERSECT | EXCEPT | MINUS) (ALL | DISTINCT)?;
clauses: (WHERE where=expression)? groupBy? (HAVING having=expression)? (WINDOW namedWindow (',' namedWindow)*)?
    (QUALIFY qualify=expression)?;
groupBy: GROUP BY (expressions (WITH kind=(ROLLUP | CUBE))? groupingSets? | groupingSets | '(' ')');
groupingSets: GROUPING SETS '(' groupingSet (',' groupingSet)* ')';
groupingSet: '(' ')' | expression;
arrangement
    : (ORDER BY sortItems | CLUSTER BY cluster=expressions | (DISTRIBUTE BY distribute=expressions)? (SORT BY sortItems)?)
        limit?
    ;
limit: LIMIT (offset=INTEGER ',' count=INTEGER | count=INTEGER (OFFSET offset=INTEGER)?);
sortItems: sortItem (',' sortItem)*;
sortItem: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;

namedWindow: identifier AS window;
window
    : identifier
    | '(' identifier?
        (CLUSTER BY cluster=expressions | ((PARTITION | DISTRIBUTE) BY partitionKeys=expressions)? ((ORDER | SORT) BY sortItems)?)
        frame? ')'
    ;
frame: (ROWS | RANGE) (frameBound | BETWEEN frameBound AND frameBound);
frameBound: (UNBOUNDED | INTEGER) (PRECEDING | FOLLOWING) | CURRENT ROW;

nextInsert: insert select clauses arrangement;
insert
    : INSERT OVERWRITE LOCAL? DIRECTORY string rowFormat? fileFormat?                     # intoDirectory
    | INSERT (OVERWRITE TABLE | INTO TABLE?) tableName partition? ifNotExists? names?     # intoTable
    ;
partition: PARTITION '(' partitionValue (',' partitionValue)* ')';
partitionValue: identifier ('=' constant)?;
with: WITH namedQuery (',' namedQuery)*;
namedQuery: identifier names? AS '(' query ')';

select: SELECT ('/*+' (hint ','?)* '*/')? (ALL | DISTINCT)? item (',' item)*;
item: (identifier '.')? '*' | expression (alias | AS names)?;
hint: SKEW '(' hotKeys (',' hotKeys)* ')' | IDENTIFIER names?;
hotKeys: identifier names tuples;

from: FROM relation;
relation: source join*;
source: (tableName sample? | '(' (query | relation) ')') (alias names?)? lateralView*;
sample
    : TABLESAMPLE '('
      (BUCKET bucket=INTEGER OUT OF buckets=INTEGER (ON expressions)? | percent=(INTEGER | NUMBER) PERCENT | rows=INTEGER ROWS | size=IDENTIFIER) ')'
    ;
join: ',' source | NATURAL? joinKind? JOIN source ((ON expression | USING names) lateralView*)?;
lateralView: LATERAL VIEW OUTER? (database=identifier '.')? function=identifier '(' expressions? ')' plainName? (AS columnNames+=identifier (',' columnNames+=identifier)*)?;
joinKind: INNER | CROSS | (LEFT | RIGHT | FULL) OUTER? | LEFT? (SEMI | ANTI);

// Expressions.

expression: conjunction (OR conjunction)*;
conjunction: negation (AND negation)*;
negation: operators+=(NOT | '!')* value test*;
test
    : NOT? LIKE (ALL | ANY) '(' expressions ')'                                     # likeSeveral
    | operator=('=' | '==' | '<>' | '!=' | '<' | '<=' | '>' | '>=') (ALL | ANY | SOME) '(' query ')'  # quantified
    | (operator=('=' | '==' | '<=>' | '<>' | '!=' | '<' | '<=' | '>' | '>=')
      | NOT? operator=(LIKE | RLIKE | REGEXP)) value                                # comparison
    | NOT? BETWEEN value AND value                                                  # between
    | NOT? IN '(' (query | expressions) ')'                                         # in
    | IS NOT? (what=(NULL | TRUE | FALSE) | DISTINCT FROM value)                    # is
    ;

// TermReader gives these their precedence.
value
    : operand (operators+=('+' | '-') bareInterval
      | operators+=('^' | '*' | '/' | '%' | DIV | '+' | '-' | '||' | '&' | '|') operand)*
    ;
// As in `d + 30 days`. Anywhere else, a unit after a constant is an alias.
bareInterval: (constant | '(' constant ')') units+=TIME_UNIT (TO units+=TIME_UNIT)?;
operand: operators+=('+' | '-' | '~')* primary access*;
access: '.' word | '[' expression ']';
primary
    : literal                                                                       # literalTerm
    | identifier '(' side=(BOTH | LEADING | TRAILING) characters=expression? FROM text=expression ')'  # trim
    | (database=identifier '.')? function=identifier '(' (star='*' | (ALL | DISTINCT)? expressions (FROM expression | TO unit=word)? nullTreatment?)? ')'
        (WITHIN GROUP '(' ORDER BY sortItem ')')? nullTreatment? (OVER window)?       # function
    | identifier                                                                    # name
    | INTERVAL (constant | '(' expression ')') identifier (TO identifier)?       # interval
    | CAST '(' expression AS type (FORMAT string)? ')'                              # cast
    | CASE subject=expression? branch+ (ELSE otherwise=expression)? END             # case
    | EXISTS '(' query ')'                                                          # exists
    | '(' (query | expressions) ')'                                                 # parenthesized
    ;
nullTreatment: (IGNORE | RESPECT) NULLS;
branch: WHEN expression THEN expression;
expressions: expression (',' expression)*;
literal: NULL | TRUE | FALSE | INTEGER | NUMBER | typeName=IDENTIFIER? string;
string: STRING+;

// Names. A word that may follow a table is never taken for its alias, or `t ANTI JOIN s` would be an inner join.

names: '(' identifier (',' identifier)* ')';
alias: AS identifier | plainName;
word: identifier | reserved;
identifier: plainName | clauseWord;
plainName: IDENTIFIER | QUOTED_IDENTIFIER | nonReserved;

reserved
    : ALL | AND | AS | BETWEEN | BY | CASE | CAST | CROSS | DISTINCT | DIV | ELSE | END | EXISTS | FALSE | FROM
    | FULL | GROUP | HAVING | IN | INNER | INSERT | INTERVAL | INTO | IS | JOIN | LEFT | LIKE | NOT | NULL | ON
    | OR | ORDER | OUTER | REGEXP | RIGHT | RLIKE | SELECT | TABLE | THEN | TRUE | UNION | USING | WHEN | WHERE
    | WITH
    ;

clauseWord
    : ANTI | CLUSTER | DISTRIBUTE | EXCEPT | INTERSECT | LATERAL | LIMIT | MINUS | NATURAL | OVER | QUALIFY
    | SEMI | SORT | TABLESAMPLE | VALUES | WINDOW
    ;

nonReserved
    : CURRENT | FOLLOWING | IGNORE | PRECEDING | RANGE | RESPECT | ROWS | UNBOUNDED
    | ADD | AFTER | ALTER | CASCADE | CHANGE | COLUMN | DATA | DATABASES | FILEFORMAT | FORCE | FORMATTED | INPATH | LOAD
    | MSCK | PARTITIONS | RECOVER | RENAME | REPAIR | RESTRICT | SCHEMAS | SET | SYNC | TRUNCATE | UNSET | VIEWS
    | BUCKET | MACRO | OF | OUT | PERCENT
    | ANALYZE | ASC | BUCKETS | CLUSTERED | COLLECTION | COLUMNS | COMMENT | COMPUTE | CREATE | CUBE | DATABASE
    | DBPROPERTIES | DEFINED | DELIMITED | DESC | DESCRIBE | DIRECTORY | DROP | ESCAPED | EXPLAIN | EXTERNAL
    | FIELDS | FIRST | FOR | FORMAT | FUNCTION | FUNCTIONS | GROUPING | IF | INPUTFORMAT | ITEMS | KEYS | LAST | LINES
    | LOCAL | LOCATION | MAP | NOSCAN | NULLS | OUTPUTFORMAT | OVERWRITE | PARTITION | PARTITIONED | PRECISION
    | PURGE | REPLACE | ROLLUP | ROW | SCHEMA | SERDE | SERDEPROPERTIES | SETS | SHOW | SKEW | SKEWED | SORTED
    | STATISTICS | STORED | TABLES | TBLPROPERTIES | TEMPORARY | TERMINATED | TIME | TO | TRANSACTIONAL | USE
    | VIEW | ZONE | DEPENDENCY | EXTENDED | OFFSET | TIME_UNIT
    | ANY | SOME | BOTH | LEADING | TRAILING | WITHIN
    ;

ADD: 'ADD'; AFTER: 'AFTER'; ALTER: 'ALTER'; CASCADE: 'CASCADE'; CHANGE: 'CHANGE'; COLUMN: 'COLUMN';
DATA: 'DATA'; DATABASES: 'DATABASES'; FILEFORMAT: 'FILEFORMAT'; FORCE: 'FORCE'; FORMATTED: 'FORMATTED'; INPATH: 'INPATH';
LOAD: 'LOAD'; MSCK: 'MSCK'; PARTITIONS: 'PARTITIONS'; RECOVER: 'RECOVER'; RENAME: 'RENAME'; REPAIR: 'REPAIR';
RESTRICT: 'RESTRICT'; SCHEMAS: 'SCHEMAS'; SET: 'SET'; SYNC: 'SYNC'; TRUNCATE: 'TRUNCATE'; UNSET: 'UNSET';
VIEWS: 'VIEWS';
ALL: 'ALL'; ANALYZE: 'ANALYZE'; AND: 'AND'; ANTI: 'ANTI'; AS: 'AS'; ASC: 'ASC'; BETWEEN: 'BETWEEN'; BUCKETS: 'BUCKETS';
BY: 'BY'; CASE: 'CASE'; CAST: 'CAST'; CLUSTER: 'CLUSTER'; CLUSTERED: 'CLUSTERED'; COLLECTION: 'COLLECTION';
COLUMNS: 'COLUMNS'; COMMENT: 'COMMENT'; COMPUTE: 'COMPUTE'; CREATE: 'CREATE'; CROSS: 'CROSS'; CUBE: 'CUBE';
DATABASE: 'DATABASE'; DBPROPERTIES: 'DBPROPERTIES'; DEFINED: 'DEFINED'; DELIMITED: 'DELIMITED'; DESC: 'DESC';
DESCRIBE: 'DESCRIBE'; DIRECTORY: 'DIRECTORY'; DISTINCT: 'DISTINCT'; DISTRIBUTE: 'DISTRIBUTE'; DIV: 'DIV'; DROP: 'DROP';
ELSE: 'ELSE'; END: 'END'; ESCAPED: 'ESCAPED'; EXCEPT: 'EXCEPT'; EXISTS: 'EXISTS'; EXPLAIN: 'EXPLAIN';
EXTERNAL: 'EXTERNAL'; FALSE: 'FALSE'; FIELDS: 'FIELDS'; FIRST: 'FIRST'; FOR: 'FOR'; FORMAT: 'FORMAT'; FROM: 'FROM';
FULL: 'FULL'; FUNCTION: 'FUNCTION'; FUNCTIONS: 'FUNCTIONS'; GROUP: 'GROUP'; GROUPING: 'GROUPING'; HAVING: 'HAVING';
IF: 'IF'; IN: 'IN'; INNER: 'INNER'; INPUTFORMAT: 'INPUTFORMAT'; INSERT: 'INSERT'; INTERSECT: 'INTERSECT';
INTERVAL: 'INTERVAL'; INTO: 'INTO'; IS: 'IS'; ITEMS: 'ITEMS'; JOIN: 'JOIN'; KEYS: 'KEYS'; LAST: 'LAST';
LATERAL: 'LATERAL'; LEFT: 'LEFT'; LIKE: 'LIKE'; LIMIT: 'LIMIT'; LINES: 'LINES'; LOCAL: 'LOCAL'; LOCATION: 'LOCATION';
MAP: 'MAP'; MINUS: 'MINUS'; NATURAL: 'NATURAL'; NOSCAN: 'NOSCAN'; NOT: 'NOT'; NULL: 'NULL'; NULLS: 'NULLS'; ON: 'ON';
OR: 'OR'; ORDER: 'ORDER'; OUTER: 'OUTER'; OUTPUTFORMAT: 'OUTPUTFORMAT'; OVER: 'OVER'; OVERWRITE: 'OVERWRITE';
PARTITION: 'PARTITION'; PARTITIONED: 'PARTITIONED'; PRECISION: 'PRECISION'; PURGE: 'PURGE'; QUALIFY: 'QUALIFY';
REGEXP: 'REGEXP'; REPLACE: 'REPLACE'; RIGHT: 'RIGHT'; RLIKE: 'RLIKE'; ROLLUP: 'ROLLUP'; ROW: 'ROW'; SCHEMA: 'SCHEMA';
SELECT: 'SELECT'; SEMI: 'SEMI'; SERDE: 'SERDE'; SERDEPROPERTIES: 'SERDEPROPERTIES'; SETS: 'SETS'; SHOW: 'SHOW';
SKEW: 'SKEW'; SKEWED: 'SKEWED'; SORT: 'SORT'; SORTED: 'SORTED'; STATISTICS: 'STATISTICS'; STORED: 'STORED';
TABLE: 'TABLE'; TABLES: 'TABLES'; TABLESAMPLE: 'TABLESAMPLE'; TBLPROPERTIES: 'TBLPROPERTIES'; TEMPORARY: 'TEMPORARY';
TERMINATED: 'TERMINATED'; THEN: 'THEN'; TIME: 'TIME'; TO: 'TO'; TRANSACTIONAL: 'TRANSACTIONAL'; TRUE: 'TRUE';
UNION: 'UNION'; USE: 'USE'; USING: 'USING'; VALUES: 'VALUES'; VIEW: 'VIEW'; WHEN: 'WHEN'; WHERE: 'WHERE';
WINDOW: 'WINDOW'; WITH: 'WITH'; ZONE: 'ZONE'; DEPENDENCY: 'DEPENDENCY'; EXTENDED: 'EXTENDED'; OFFSET: 'OFFSET';
ANY: 'ANY'; SOME: 'SOME'; BOTH: 'BOTH'; LEADING: 'LEADING'; TRAILING: 'TRAILING'; WITHIN: 'WITHIN';
CURRENT: 'CURRENT'; FOLLOWING: 'FOLLOWING'; IGNORE: 'IGNORE'; PRECEDING: 'PRECEDING'; RANGE: 'RANGE'; RESPECT: 'RESPECT';
ROWS: 'ROWS'; UNBOUNDED: 'UNBOUNDED';
BUCKET: 'BUCKET'; MACRO: 'MACRO'; OF: 'OF'; OUT: 'OUT'; PERCENT: 'PERCENT';
TIME_UNIT: ('YEAR' | 'MONTH' | 'DAY' | 'HOUR' | 'MINUTE' | 'SECOND') 'S'?;

INTEGER: DIGITS;
NUMBER: DIGITS [YSL] | (DIGITS ('.' DIGITS?)? | '.' DIGITS) ('E' [+-]? DIGITS)? ('BD' | [DF])?;
IDENTIFIER: [A-Z0-9_]+;
QUOTED_IDENTIFIER: '`' (~'`' | '``')+ '`';
STRING: '\'' (~['\\] | '\\' .)* '\'' | '"' (~["\\] | '\\' .)* '"';

// Script has blanked the comments, but a variable's value may bring more.
LINE_COMMENT: '--' ~'\n'* -> skip;
BLOCK_COMMENT: '/*' (~'+' .*?)?? '*/' -> skip;
BLANK: [ \t\r\n\f]+ -> skip;

// Left for the parser to refuse, so that all syntax errors are reported alike.
STRAY: .;

fragment DIGITS: [0-9]+;
