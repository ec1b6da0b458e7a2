package io.mvwatch.engine.view;

import io.mvwatch.engine.column.Block;
import io.mvwatch.engine.error.ExecutionException;
import io.mvwatch.engine.query.CompiledExpression;
import io.mvwatch.engine.sql.EngineClause;
import io.mvwatch.engine.sql.Expression;
import io.mvwatch.engine.sql.Literal;
import io.mvwatch.engine.sql.Setting;
import io.mvwatch.engine.sql.Sql;
import io.mvwatch.engine.sql.TableName;
import io.mvwatch.engine.storage.SettingValues;
import io.mvwatch.engine.storage.TableEngine;
import io.mvwatch.engine.text.TextForm;
import io.mvwatch.engine.text.ValueWriter;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The arguments of the Distributed, Buffer, Merge and Dictionary engines, which name other tables. */
public record ProxyArguments(EngineClause clause) {
    /** The clause with each name and number as a literal, as ClickHouse stores it. */
    public EngineClause evaluated(StatementContext context) {
        TableEngine engine = TableEngine.of(clause);
        List<Expression> arguments = new ArrayList<>(clause.arguments());

        int constants = engine == TableEngine.DISTRIBUTED ? Math.min(3, arguments.size()) : arguments.size();
        for (int index = 0; index < constants; index++) {
            arguments.set(index, literal(arguments.get(index), context));
        }
        if (engine == TableEngine.DICTIONARY
                && arguments.size() == 1
                && !text(arguments.get(0)).contains(".")) {
            arguments.set(0, Literal.of("default." + text(arguments.get(0))));
        }
        return new EngineClause(
                clause.name(),
                List.copyOf(arguments),
                clause.partitionBy(),
                clause.primaryKey(),
                clause.orderBy(),
                clause.sampleBy(),
                clause.ttl(),
                clause.settings());
    }

    private static Expression literal(Expression argument, StatementContext context) {
        if (argument instanceof Literal || isPattern(argument)) {
            return argument;
        } else if (argument instanceof Expression.Identifier name) {
            return Literal.of(name.name());
        }
        CompiledExpression constant = context.runner().compile(argument, List.of());
        return Literal.of(ValueWriter.of(
                        constant.type(),
                        constant.evaluate(new Block(List.of(), List.of(), 1)),
                        TextForm.PLAIN,
                        ZoneOffset.UTC)
                .text(0));
    }

    private static boolean isPattern(Expression argument) {
        return argument instanceof Expression.Call call
                && call.name().equals("REGEXP")
                && call.arguments().size() == 1;
    }

    /** The tables behind the proxy; those of Merge are the ones that exist now. */
    public List<TableName> tables(Namespace namespace) {
        List<Expression> arguments = clause.arguments();
        TableEngine engine = TableEngine.of(clause);
        if (arguments.size() < (engine == TableEngine.DISTRIBUTED ? 3 : engine == TableEngine.DICTIONARY ? 1 : 2)) {
            throw new ExecutionException("The number of arguments is wrong for the engine " + clause.name());
        } else if (engine == TableEngine.MERGE) {
            return namespace.names().stream()
                    .filter(name -> isPattern(arguments.get(0))
                            ? matches(
                                    ((Expression.Call) arguments.get(0))
                                            .arguments()
                                            .get(0),
                                    name.database())
                            : text(arguments.get(0)).equals(name.database()))
                    .filter(name -> matches(arguments.get(1), name.name()))
                    .toList();
        } else if (engine == TableEngine.DICTIONARY) {
            String[] parts = text(arguments.get(0)).split("\\.", 2);
            return List.of(new TableName(parts[0], parts[1]));
        }
        int first = engine == TableEngine.DISTRIBUTED ? 1 : 0;
        TableName table = new TableName(text(arguments.get(first)), text(arguments.get(first + 1)));
        return table.name().isEmpty() ? List.of() : List.of(table.orIn("default"));
    }

    /** A numeric argument; 0 if it is left out. */
    long number(int index) {
        return index < clause.arguments().size()
                ? SettingValues.number(
                        new Setting(clause.name(), clause.arguments().get(index)))
                : 0;
    }

    private static boolean matches(Expression pattern, String name) {
        try {
            return com.google.re2j.Pattern.compile(text(pattern)).matcher(name).find();
        } catch (com.google.re2j.PatternSyntaxException wrong) {
            throw new ExecutionException("The pattern " + Sql.print(pattern) + " is not a regular expression", wrong);
        }
    }

    private static String text(Expression literal) {
        return literal instanceof Literal.Text text ? text.value() : Sql.print(literal);
    }
}
