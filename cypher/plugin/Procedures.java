package graphmem;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Relationship;
import org.neo4j.graphdb.Transaction;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Name;
import org.neo4j.procedure.Procedure;

/** Makes the files in cypher/procedures/ callable by name. Every rule is in those files, none here. */
public class Procedures {
    @Context public GraphDatabaseService database;
    @Context public Transaction transaction;

    public record Counts(Long facts, Long episodes) {}

    public record Fact(
            String subject,
            String predicate,
            String object,
            ZonedDateTime valid_from,
            ZonedDateTime valid_to,
            Double strength,
            Relationship fact) {}

    @Procedure(name = "graphmem.decay", mode = Mode.WRITE)
    @Description("Refresh the stored strength of a namespace's memories, or of all if it is null.")
    public Stream<Counts> decay(@Name("namespace") String namespace) {
        return write("decay", namespace);
    }

    @Procedure(name = "graphmem.archive", mode = Mode.WRITE)
    @Description("Archive what has faded in a namespace, or in all if it is null.")
    public Stream<Counts> archive(@Name("namespace") String namespace) {
        return write("archive", namespace);
    }

    @Procedure(name = "graphmem.facts", mode = Mode.READ)
    @Description("The facts that hold now, or that held at as_of: a date, a datetime or a string.")
    public Stream<Fact> facts(
            @Name("namespace") String namespace, @Name(value = "as_of", defaultValue = "null") Object asOf) {
        var parameters = parameters(namespace);
        parameters.put("as_of", asOf);
        return read("facts", parameters);
    }

    @Procedure(name = "graphmem.history", mode = Mode.READ)
    @Description("Every value that a subject's predicate has had.")
    public Stream<Fact> history(
            @Name("namespace") String namespace,
            @Name("subject") String subject,
            @Name("predicate") String predicate) {
        var parameters = parameters(namespace);
        parameters.put("subject", subject);
        parameters.put("predicate", predicate);
        return read("history", parameters);
    }

    @Procedure(name = "graphmem.neighbourhood", mode = Mode.READ)
    @Description("The facts around the entity of that name.")
    public Stream<Fact> neighbourhood(@Name("namespace") String namespace, @Name("name") String name) {
        var parameters = parameters(namespace);
        parameters.put("name", name);
        return read("neighbourhood", parameters);
    }

    /** These files commit in batches, which they cannot do inside the caller's transaction. */
    private Stream<Counts> write(String file, String namespace) {
        return database
                .executeTransactionally(statement(file), parameters(namespace), rows -> rows.stream().toList())
                .stream()
                .map(row -> new Counts((Long) row.get("facts"), (Long) row.get("episodes")));
    }

    private Stream<Fact> read(String file, Map<String, Object> parameters) {
        return transaction.execute(statement(file), parameters).stream().map(Procedures::fact);
    }

    private static Fact fact(Map<String, Object> row) {
        return new Fact(
                (String) row.get("subject"),
                (String) row.get("predicate"),
                (String) row.get("object"),
                (ZonedDateTime) row.get("valid_from"),
                (ZonedDateTime) row.get("valid_to"),
                row.get("strength") instanceof Number strength ? strength.doubleValue() : null,
                withoutVector((Relationship) row.get("fact")));
    }

    /** The same edge, sent without its embedding, whose hundreds of numbers would fill Browser's table. */
    private static Relationship withoutVector(Relationship edge) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("getAllProperties")) {
                var properties = new TreeMap<>(edge.getAllProperties());
                properties.remove("embedding");
                return properties;
            }
            try {
                return method.invoke(edge, arguments);
            } catch (InvocationTargetException error) {
                throw error.getCause();
            }
        };
        var type = Relationship.class;
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** With a null $now, each file takes the server's time. */
    private static Map<String, Object> parameters(String namespace) {
        var parameters = new HashMap<String, Object>();
        parameters.put("namespace", namespace);
        parameters.put("now", null);
        return parameters;
    }

    private static String statement(String file) {
        try (InputStream text = Procedures.class.getResourceAsStream(file + ".cypher")) {
            if (text == null) {
                throw new IOException(file + ".cypher is not in the jar. Run `graphmem server plugin` again.");
            }
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
