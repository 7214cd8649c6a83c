-- A journal records each change to the rows of a hash: a ledger's accounts or an inventory's items. It is a hash too:
--
--   <number>  an entry. Entries are numbered from 1, without gaps
--   @<name>   the number of the newest entry that names a row
--   #         "capacity trimmed trimmed_time last last_time scan"
--               trimmed, last  the numbers of the newest entry that was dropped, and of the newest of all, or 0
--               scan           the HSCAN cursor at which the opening goes on, or '-' once it has finished
--
-- A row that is older than the journal gets an *opening* entry before any other names it: when the scan reaches it, or
-- when it changes, whichever is first. So the journal opens in steps while writes go on, and still adds up.
-- @include include/values
-- @include journal/include/entry
local JOURNAL_STATE = '#'
local NEWEST_OF = '@'
local SCAN_FINISHED = '-'
local OPENING = 'opening'

-- How many entries a call drops beyond those that it adds, once the capacity has been lowered.
local TRIMMED_PER_CALL = 200
-- Lua can pass a command only a few thousand arguments. This is even, so that a field stays with its value.
local WORDS_PER_COMMAND = 1000

-- Returns an empty journal. Nothing is written before `save_journal`.
local function new_journal(key, rows, now, capacity)
  return {
    key = key, rows = rows, now = now, now_text = digits(now), capacity = capacity,
    trimmed = NO_ENTRY, trimmed_time = 0, last = NO_ENTRY, last_time = 0, scan = '0',
    -- The fields and values to write; and the rows that they name, as a list and by name, with their latest texts.
    writes = {}, named = {}, newest = {}, texts = {},
  }
end

-- Returns the journal, or false if it is off. `rows` is the pending hash whose rows `add_entry` names.
local function open_journal(key, rows, now)
  local stored = redis.call('HGET', key, JOURNAL_STATE)
  if not stored then
    return false
  end
  local capacity, trimmed, trimmed_time, last, last_time, scan =
    string.match(stored, '^(%d+) (%d+) (%d+) (%d+) (%d+) (%S+)$')
  if not capacity then
    error(FOREIGN_VALUE, 0)
  end
  local journal = new_journal(key, rows, now, capacity + 0)
  journal.trimmed, journal.trimmed_time = trimmed + 0, trimmed_time + 0
  journal.last, journal.last_time, journal.scan, journal.stored = last + 0, last_time + 0, scan, stored
  return journal
end

local function is_opening(journal)
  return journal.scan ~= SCAN_FINISHED
end

-- Returns, as text, the number of the newest entry that names a row, or false.
local function newest_entry_of(journal, name)
  return journal.newest[name] or redis.call('HGET', journal.key, NEWEST_OF .. name)
end

local function set_newest_entry(journal, name, number_text)
  if not journal.newest[name] then
    journal.named[#journal.named + 1] = name
  end
  journal.newest[name] = number_text
end

-- Returns the entry's number, as text.
local function append_entry(journal, entry)
  journal.last, journal.last_time = journal.last + 1, journal.now
  local number_text = digits(journal.last)
  append(journal.writes, number_text, entry)
  return number_text
end

-- Gives a row its opening entry, unless an entry names it already. `stored` is the row's text.
local function add_opening_entry(journal, name, stored)
  if not newest_entry_of(journal, name) then
    local head = format_entry_head(journal.now_text, OPENING, '', '')
    set_newest_entry(journal, name, append_entry(journal, head .. format_entry_change(name, '0', '', stored)))
  end
end

-- Records a change that the script has just made to the rows with these names.
local function add_entry(journal, kind, id, detail, names)
  local rows, parts = journal.rows, {format_entry_head(journal.now_text, kind, id, detail)}
  for i = 1, #names do
    local name = names[i]
    local before, after = journal.texts[name] or rows.stored[name] or '', rows.format(rows.rows[name]) or ''
    if before ~= '' and is_opening(journal) then
      add_opening_entry(journal, name, before)
    end
    parts[i + 1] = format_entry_change(name, newest_entry_of(journal, name) or '0', before, after)
    journal.texts[name] = after
  end
  local number_text = append_entry(journal, table.concat(parts))
  for i = 1, #names do
    set_newest_entry(journal, names[i], number_text)
  end
end

local function is_over_capacity(journal)
  return journal.last - journal.trimmed > journal.capacity
end

-- Drops up to `most` of the oldest entries. A removed row is forgotten with the entry that removed it.
local function trim_journal(journal, most)
  local numbers = {}
  for i = 1, math.min(most, journal.last - journal.trimmed - journal.capacity) do
    numbers[i] = digits(journal.trimmed + i)
  end
  local entries = redis.call('HMGET', journal.key, unpack(numbers))
  for i = 1, #numbers do
    local removed = entries[i] and row_removed_by(entries[i])
    if removed and newest_entry_of(journal, removed) == numbers[i] then
      redis.call('HDEL', journal.key, NEWEST_OF .. removed)
    end
  end
  redis.call('HDEL', journal.key, unpack(numbers))
  journal.trimmed, journal.trimmed_time = journal.trimmed + #numbers, time_of_entry(entries[#numbers] or '') or 0
end

local function save_journal(journal)
  local writes = journal.writes
  local added = #writes / 2
  for _, name in ipairs(journal.named) do
    append(writes, NEWEST_OF .. name, journal.newest[name])
  end
  for first = 1, #writes, WORDS_PER_COMMAND do
    redis.call('HSET', journal.key, unpack(writes, first, math.min(#writes, first + WORDS_PER_COMMAND - 1)))
  end
  if is_over_capacity(journal) then
    trim_journal(journal, math.min(added + TRIMMED_PER_CALL, WORDS_PER_COMMAND))
  end
  local state = string.format('%d %d %d %d %d %s',
    journal.capacity, journal.trimmed, journal.trimmed_time, journal.last, journal.last_time, journal.scan)
  if state ~= journal.stored then
    redis.call('HSET', journal.key, JOURNAL_STATE, state)
  end
end
