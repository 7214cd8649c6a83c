package dev.baton.cases;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** A balance in a table of its own, which starts at 0. */
public record Account(DataSource database, String table) {
    /** Creates one. */
    public static Account open(DataSource database, String name) {
        Account account = new Account(database, '"' + name + '"');
        account.execute("create table " + account.table + " as select 0 balance");
        return account;
    }

    /** Adds an amount by a read and then a write, so that calls which overlap would lose some. */
    public void add(int amount) {
        execute("update " + table + " set balance = " + (balance() + amount));
    }

    /** Returns the balance. */
    public int balance() {
        return execute("select balance from " + table);
    }

    private int execute(String sql) {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return statement.getUpdateCount();
            }
            try (ResultSet rows = statement.getResultSet()) {
                rows.next();
                return rows.getInt(1);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
