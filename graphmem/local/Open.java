import java.nio.file.Path;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

/**
 * Opens the database of a stopped Neo4j home and closes it again. That recovers it after a crash, and fails
 * if it cannot be used.
 *
 * <p>Argument: the home.
 */
public class Open {
    public static void main(String[] arguments) {
        Path home = Path.of(arguments[0]);
        var builder = new DatabaseManagementServiceBuilder(home).loadPropertiesFromFile(home.resolve("conf/neo4j.conf"));
        try (var service = builder.build()) {
            service.database("neo4j").beginTx().close();
        }
    }
}
