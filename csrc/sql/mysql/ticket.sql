-- sortid sql: {{spec}}
-- For MariaDB and MySQL, through their command-line client. Safe to run again.
-- Column type: BIGINT UNSIGNED
--
-- {{own_number}} belongs to this database alone. The library's state files know nothing of it:
-- a program, another server or a restored copy that also uses it will make the same ids.

-- A routine keeps the sql_mode of its creation. A wrong mode is also the one way to stop with a
-- message before anything is changed: under a binary log, creating the function would fail.
SET @sortid_mode = @@sql_mode, @sortid_wait = @@lock_wait_timeout;
SET SESSION lock_wait_timeout = 10, sql_mode = IF(@@log_bin AND NOT @@log_bin_trust_function_creators,
    'sortid: the binary log is on; first run SET GLOBAL log_bin_trust_function_creators = 1',
    'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION');
--if has_schema
CREATE DATABASE IF NOT EXISTS {{schema}};
--end
DROP PROCEDURE IF EXISTS {{name sortid_install}};

DELIMITER //

-- A procedure, because only stored programs can refuse with a message.
CREATE PROCEDURE {{name sortid_install}}()
MODIFIES SQL DATA SQL SECURITY INVOKER
BEGIN
    CREATE TABLE IF NOT EXISTS {{local sortid_installed}} (
        `stub` CHAR(1) NOT NULL PRIMARY KEY,
        `version` INT NOT NULL,
        `offset` BIGINT UNSIGNED NOT NULL,
        `step` BIGINT UNSIGNED NOT NULL
    ) ENGINE = InnoDB;

    IF NOT EXISTS (SELECT 1 FROM {{local sortid_installed}}) THEN
        IF EXISTS (SELECT 1 FROM information_schema.routines
                   WHERE routine_schema = DATABASE() AND routine_name = {{string next_id}}) THEN
            SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
                'sortid: this database has a next_id of its own; rename it, or use --schema';
        END IF;
        -- The table counts turns, not tickets, so no server setting or privilege is needed.
        CREATE TABLE IF NOT EXISTS {{local sortid_tickets}} (
            `turn` BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
            `stub` CHAR(1) NOT NULL UNIQUE
        ) ENGINE = InnoDB;
        INSERT INTO {{local sortid_installed}} VALUES ('a', {{version}}, {{start}}, {{step}});
        COMMIT;
    ELSEIF NOT EXISTS (SELECT 1 FROM {{local sortid_installed}}
                       WHERE `version` = {{version}} AND `offset` = {{start}} AND `step` = {{step}}) THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
            'sortid: this database is set up for other ids; choose another with --schema';
    END IF;
    -- Fails if the table has gone, since a new one would repeat ids.
    DO (SELECT COUNT(*) FROM {{local sortid_tickets}});
END//

CALL {{name sortid_install}}()//
DROP PROCEDURE {{name sortid_install}}//

-- A ticket is safe from a crash once its transaction commits. Until then other callers wait,
-- so call this with autocommit on.
CREATE FUNCTION IF NOT EXISTS {{name next_id}}() RETURNS BIGINT UNSIGNED
NOT DETERMINISTIC MODIFIES SQL DATA SQL SECURITY INVOKER
BEGIN
    DECLARE first_ticket, distance, last_turn BIGINT UNSIGNED;
    -- The lock lines callers up: concurrent REPLACEs of one row can deadlock.
    SELECT `offset`, `step` INTO first_ticket, distance
    FROM {{local sortid_installed}} WHERE `stub` = 'a' FOR UPDATE;
    IF first_ticket IS NULL THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'sortid: the settings of this counter are gone';
    END IF;
    SELECT MAX(`turn`) INTO last_turn FROM {{local sortid_tickets}} FOR UPDATE;
    REPLACE INTO {{local sortid_tickets}} (`stub`) VALUES ('a');
    IF LAST_INSERT_ID() <= last_turn THEN
        SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT =
            'sortid: this ticket would repeat an earlier one; has the session set insert_id?';
    END IF;
    RETURN first_ticket + (LAST_INSERT_ID() - 1) * distance;
END//

DELIMITER ;
SET SESSION sql_mode = @sortid_mode, lock_wait_timeout = @sortid_wait;
