package dev.tenon.sql.script;

import dev.tenon.common.Units;

/** How large a script may be. Within these, nothing that recurses over syntax or plans runs out of stack. */
public final class Limits {
    /** Characters in a script, and in a statement once its variables are replaced. */
    public static final int SCRIPT_LENGTH = 16 << 20;

    /** Words, values and signs in a statement. */
    public static final int TOKENS = 500_000;

    /** Expressions, subqueries and types within one another. */
    public static final int NESTING = 100;

    /** Operations applied one to the result of another, through subqueries too. Lists of AND, OR and IN count once. */
    public static final int EXPRESSION_DEPTH = 400;

    /** Parts of an expression, after BETWEEN and the like have repeated their operands. */
    public static final int EXPRESSION_SIZE = 1_000_000;

    /** Tables and SELECTs in a query, counting each use of a WITH. One that is stored counts as one table after its first use. */
    public static final int RELATIONS = 200;

    /** The same, if every WITH were written out at each use. Sizes that are summed over the uses then stay within range. */
    public static final int UNFOLDED_RELATIONS = 100_000_000;

    /** Those that a ROLLUP, a CUBE or a list makes. Each is a copy of every row. */
    public static final int GROUPING_SETS = 4096;

    /** Keys among which grouping sets choose: the bits of GROUPING__ID. */
    public static final int GROUPING_KEYS = 63;

    /** Variables within the names or values of variables. */
    static final int VARIABLE_DEPTH = 40;

    private Limits() {}

    public static String passed(String what, int limit, String unit, String remedy) {
        return what + " is past the limit of " + Units.count(limit, unit) + ". " + remedy;
    }
}
