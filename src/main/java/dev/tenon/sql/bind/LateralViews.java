package dev.tenon.sql.bind;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.function.Functions;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.TableCall;
import dev.tenon.sql.script.Position;
import dev.tenon.sql.syntax.From;
import dev.tenon.sql.syntax.Name;
import dev.tenon.sql.syntax.Select;
import dev.tenon.sql.syntax.Term;
import dev.tenon.vector.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds table functions, in a LATERAL VIEW or as a select list. */
record LateralViews(TermBinder terms) {
    /** A call, and its columns under their names. */
    record Made(TableCall call, List<Scope.Entry> entries) {
        List<Column> columns() {
            return entries.stream().map(Scope.Entry::column).toList();
        }
    }

    Binder.Bound bind(From.Lateral view, Binder.Bound input, Additions additions) {
        Name alias = view.alias();
        if (alias != null && input.scope().tables().contains(alias.text())) {
            throw alias.position()
                    .error("There is a table " + alias.text() + " here already. Give this view another alias.");
        }
        Made made = call(view.call(), true, new Context(input.scope(), additions), alias, view.columns());
        additions.generate(made.call(), made.columns(), view.outer());
        return new Binder.Bound(
                additions.addTo(input.relation()),
                new Scope(
                        Stream.concat(input.scope().entries().stream(), made.entries().stream())
                                .toList(),
                        input.scope().outer()));
    }

    /** Whether a select list is a table function. As in Hive, that must be all of it. */
    boolean isSelected(List<Select.Item> items) {
        return items.size() == 1
                && (items.get(0) instanceof Select.Columns
                        || (items.get(0) instanceof Select.Single single
                                && single.term() instanceof Term.Apply apply
                                && apply.position()
                                                .blame(() -> terms.functions().find(apply.function()))
                                                .orElse(null)
                                        instanceof Definition.Table));
    }

    /** The outputs of a select list that {@link #isSelected is a table function}. */
    List<Selection.Output> select(Select.Item item, Context context) {
        Select.Columns named = item instanceof Select.Single single
                ? new Select.Columns(
                        single.term(), Stream.ofNullable(single.alias()).toList())
                : (Select.Columns) item;
        if (!(named.term() instanceof Term.Apply apply)) {
            throw misplacedNames(named);
        }
        Made made = call(apply, false, context, null, named.names());
        context.additions().generate(made.call(), made.columns(), false);
        return made.entries().stream()
                .map(entry -> new Selection.Output(apply.position(), entry.name(), entry.column()))
                .toList();
    }

    static TenonException misplacedNames(Select.Columns item) {
        return item.names()
                .get(0)
                .position()
                .error(
                        "Names in parentheses are for a table function that is the whole select list. Beside other columns, use LATERAL VIEW.");
    }

    private Made call(Term.Apply apply, boolean lateral, Context context, @Nullable Name alias, List<Name> names) {
        Position position = apply.position();
        if (!(position.blame(() -> terms.functions().get(apply.function())) instanceof Definition.Table function)) {
            throw position.error(apply.function()
                    + " is not supported as a table function. To get a row for each element of an array, use explode.");
        }
        List<Expression> arguments = apply.arguments().stream()
                .map(term -> terms.bind(term, context))
                .toList();
        Invocation given = new Invocation(Functions.CATALOG, function.names().get(0), arguments, terms.settings());
        TableCall call = position.blame(() -> lateral
                ? function.resolver().resolveLateral(given)
                : function.resolver().resolve(given));
        List<Field> results = call.results();
        if (!names.isEmpty() && names.size() != results.size()) {
            throw names.get(0)
                    .position()
                    .error("This names " + Units.count(names.size(), "column") + ", but " + apply.function() + " makes "
                            + results.size() + ".");
        }
        List<Scope.Entry> entries = new ArrayList<>();
        for (int index = 0; index < results.size(); index++) {
            String name = names.isEmpty()
                    ? results.get(index).name()
                    : names.get(index).text();
            String table = alias == null ? null : alias.text();
            entries.add(new Scope.Entry(
                    table,
                    name,
                    terms.newColumn(
                            table == null ? name : table + "." + name,
                            results.get(index).type()),
                    false));
        }
        return new Made(call, entries);
    }
}
