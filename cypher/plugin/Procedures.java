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

    public record Archived(Long facts, Long episodes, Long too_young, Long pinned, Long archived_on_hold) {}

    public record Fact(
            String subject,
            String predicate,
            String object,
            ZonedDateTime valid_from,
            ZonedDateTime valid_to,
            Double strength,
            Relationship fact,
            String scope,
            String status) {}

    /** A fact as it was known, which no stored edge shows. */
    public record Belief(
            String subject,
            String predicate,
            String object,
            String scope,
            ZonedDateTime valid_from,
            ZonedDateTime valid_to,
            String id,
            String status,
            Boolean archived) {}

    @Procedure(name = "graphmem.decay", mode = Mode.WRITE)
    @Description("Refresh the stored strength of a namespace's memories, or of all if it is null.")
    public Stream<Counts> decay(@Name("namespace") String namespace) {
        return write("decay", namespace).map(row -> new Counts((Long) row.get("facts"), (Long) row.get("episodes")));
    }

    @Procedure(name = "graphmem.archive", mode = Mode.WRITE)
    @Description("Archive what has faded in a namespace, or in all if it is null.")
    public Stream<Archived> archive(@Name("namespace") String namespace) {
        return write("archive", namespace).map(Procedures::archived);
    }

    @Procedure(name = "graphmem.facts", mode = Mode.READ)
    @Description("The facts that hold now, or that held at as_of: a date, a datetime or a string.")
    public Stream<Fact> facts(
            @Name("namespace") String namespace, @Name(value = "as_of", defaultValue = "null") Object asOf) {
        var parameters = parameters(namespace);
        parameters.put("as_of", asOf);
        return read("facts", parameters).map(Procedures::fact);
    }

    @Procedure(name = "graphmem.facts_known_at", mode = Mode.READ)
    @Description("What was believed at known_at, of that time or of as_of.")
    public Stream<Belief> factsKnownAt(
            @Name("namespace") String namespace,
            @Name("known_at") Object knownAt,
            @Name(value = "as_of", defaultValue = "null") Object asOf) {
        var parameters = parameters(namespace);
        parameters.put("known_at", knownAt);
        parameters.put("as_of", asOf);
        return read("facts_known_at", parameters).map(Procedures::belief);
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
        return read("history", parameters).map(Procedures::fact);
    }

    @Procedure(name = "graphmem.neighbourhood", mode = Mode.READ)
    @Description("The facts around the entity of that name.")
    public Stream<Fact> neighbourhood(@Name("namespace") String namespace, @Name("name") String name) {
        var parameters = parameters(namespace);
        parameters.put("name", name);
        return read("neighbourhood", parameters).map(Procedures::fact);
    }

    /** These files commit in batches, which they cannot do inside the caller's transaction. */
    private Stream<Map<String, Object>> write(String file, String namespace) {
        return database
                .executeTransactionally(statement(file), parameters(namespace), rows -> rows.stream().toList())
                .stream();
    }

    private Stream<Map<String, Object>> read(String file, Map<String, Object> parameters) {
        return transaction.execute(statement(file), parameters).stream();
    }

    private static Archived archived(Map<String, Object> row) {
        return new Archived(
                (Long) row.get("facts"),
                (Long) row.get("episodes"),
                (Long) row.get("too_young"),
                (Long) row.get("pinned"),
                (Long) row.get("archived_on_hold"));
    }

    private static Belief belief(Map<String, Object> row) {
        return new Belief(
                (String) row.get("subject"),
                (String) row.get("predicate"),
                (String) row.get("object"),
                (String) row.get("scope"),
                (ZonedDateTime) row.get("valid_from"),
                (ZonedDateTime) row.get("valid_to"),
                (String) row.get("id"),
                (String) row.get("status"),
                (Boolean) row.get("archived"));
    }

    private static Fact fact(Map<String, Object> row) {
        return new Fact(
                (String) row.get("subject"),
                (String) row.get("predicate"),
                (String) row.get("object"),
                (ZonedDateTime) row.get("valid_from"),
                (ZonedDateTime) row.get("valid_to"),
                row.get("strength") instanceof Number strength ? strength.doubleValue() : null,
                withoutVector((Relationship) row.get("fact")),
                (String) row.get("scope"),
                (String) row.get("status"));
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
