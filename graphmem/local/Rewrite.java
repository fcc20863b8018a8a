import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.eclipse.collections.impl.map.mutable.primitive.LongLongHashMap;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Label;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Relationship;
import org.neo4j.graphdb.Transaction;

/**
 * Copies what is alive in one stopped Neo4j home into an empty one, leaving behind the bytes of what was
 * deleted. Community has no `database copy`, and its dump copies the store files as they are.
 *
 * <p>Arguments: the old home and the new home.
 */
@SuppressWarnings("removal") // Numeric ids take a tenth of the memory of element ids.
public class Rewrite {
    static final int BATCH = 2000;
    static final List<String> SCHEMA = List.of(
            "CYPHER 25 SHOW CONSTRAINTS YIELD createStatement",
            "CYPHER 25 SHOW INDEXES YIELD createStatement, type, owningConstraint"
                    + " WHERE type <> 'LOOKUP' AND owningConstraint IS NULL");

    public static void main(String[] homes) {
        try (var source = open(Path.of(homes[0]));
                var target = open(Path.of(homes[1]))) {
            try (Transaction old = source.database("neo4j").beginTx()) {
                copyGraph(old, target.database("neo4j"));
            }
            copySchema(source.database("neo4j"), target.database("neo4j"));
        }
    }

    static DatabaseManagementService open(Path home) {
        return new DatabaseManagementServiceBuilder(home)
                .loadPropertiesFromFile(home.resolve("conf/neo4j.conf"))
                .build();
    }

    static void copyGraph(Transaction old, GraphDatabaseService target) {
        var newIds = new LongLongHashMap();
        inBatches(old.getAllNodes(), target, (transaction, node) -> {
            Node copy = transaction.createNode();
            node.getLabels().forEach(label -> copy.addLabel(Label.label(label.name())));
            node.getAllProperties().forEach(copy::setProperty);
            newIds.put(node.getId(), copy.getId());
        });
        inBatches(old.getAllRelationships(), target, (transaction, edge) -> {
            Node start = transaction.getNodeById(newIds.getOrThrow(edge.getStartNode().getId()));
            Node end = transaction.getNodeById(newIds.getOrThrow(edge.getEndNode().getId()));
            Relationship copy = start.createRelationshipTo(end, edge.getType());
            edge.getAllProperties().forEach(copy::setProperty);
        });
    }

    static <T> void inBatches(Iterable<T> all, GraphDatabaseService target, BiConsumer<Transaction, T> copy) {
        var remaining = all.iterator();
        while (remaining.hasNext()) {
            try (Transaction transaction = target.beginTx()) {
                for (int copied = 0; copied < BATCH && remaining.hasNext(); copied++) {
                    copy.accept(transaction, remaining.next());
                }
                transaction.commit();
            }
        }
    }

    static void copySchema(GraphDatabaseService source, GraphDatabaseService target) {
        for (String listing : SCHEMA) {
            for (var row : source.executeTransactionally(listing, Map.of(), rows -> rows.stream().toList())) {
                target.executeTransactionally("CYPHER 25 " + row.get("createStatement"));
            }
        }
        try (Transaction transaction = target.beginTx()) {
            transaction.schema().awaitIndexesOnline(1, TimeUnit.DAYS);
        }
    }
}
