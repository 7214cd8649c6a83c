-- Reads the journal of a ledger or an inventory. If that is still opening, it first takes that a step further, so that
-- the opening ends even if the client that began it has died.
--
-- KEYS   the journal, the rows that it records, the object's holds or reservations by when they lapse
-- ARGV   'status'; or 'since', a time; or 'after', a cursor, the most to read; or 'before', a cursor, the most to read,
--        and a row's name unless all entries are wanted. A cursor is an entry's number and time. The number -1 stands
--        for the oldest or the newest end of the journal
-- Reply  the outcome, and nothing more unless it is 0. For 'since', the cursor of the first entry from that time on, if
--        there is one. For the others, 1 if something is overdue to lapse, or 0; then
--          for 'status': the capacity, how many entries are kept, 1 if it is opening or 0, the last entry's cursor
--          otherwise: 1 if there is more to read, or 0; 1 if the row's earlier entries were trimmed, or 0; how many
--          entries follow; each one's number and text
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include journal/include/entry
-- @include journal/include/journal
-- @include journal/include/opening
local FOUND = 0
local JOURNAL_IS_OFF = 1
local CURSOR_WAS_TRIMMED = 2
local CURSOR_IS_UNKNOWN = 3
local CURSOR_OF_ANOTHER_ROW = 4

local FROM_THE_END = -1

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local what, name = ARGV[4], ARGV[8]
local journal = open_journal(KEYS[1], false, now)
if not journal then
  return {OK, now, JOURNAL_IS_OFF}
end

local function get_entry(number)
  return redis.call('HGET', journal.key, digits(number)) or error(FOREIGN_VALUE, 0)
end

if what == 'since' then
  -- A binary search, of 30 steps at most.
  local time, low, high = ARGV[5] + 0, journal.trimmed + 1, journal.last + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if time_of_entry(get_entry(middle)) < time then
      low = middle + 1
    else
      high = middle
    end
  end
  return low > journal.last and {OK, now, FOUND} or {OK, now, FOUND, low, time_of_entry(get_entry(low))}
end

local is_overdue = #redis.call('ZRANGEBYSCORE', KEYS[3], '-inf', journal.now_text, 'LIMIT', '0', '1')
if what == 'status' then
  return {
    OK, now, FOUND, is_overdue,
    journal.capacity, journal.last - journal.trimmed, is_opening(journal) and 1 or 0, journal.last, journal.last_time,
  }
end

if is_opening(journal) then
  local row = name and redis.call('HGET', KEYS[2], name)
  if row then
    add_opening_entry(journal, name, row)
  end
  continue_opening(journal, KEYS[2])
  save_journal(journal)
end

-- A server that has lost entries gives their numbers to new ones, so it is the time that tells the two apart.
local cursor, cursor_time, most = ARGV[5] + 0, ARGV[6] + 0, ARGV[7] + 0
local cursor_entry = cursor > journal.trimmed and cursor <= journal.last and get_entry(cursor)
if cursor > journal.last or cursor_entry and time_of_entry(cursor_entry) ~= cursor_time
  or cursor == journal.trimmed and cursor_time ~= journal.trimmed_time
then
  return {OK, now, CURSOR_IS_UNKNOWN}
end

local function number_before(number, entry)
  if name then
    return previous_entry(entry, name)
  end
  return number - 1
end

local number
if what == 'after' then
  number = (cursor == FROM_THE_END and journal.trimmed or cursor) + 1
  if number <= journal.trimmed then
    return {OK, now, CURSOR_WAS_TRIMMED}
  end
elseif cursor == FROM_THE_END then
  number = name and (newest_entry_of(journal, name) or NO_ENTRY) + 0 or journal.last
elseif cursor_entry then
  number = number_before(cursor, cursor_entry)
  if not number then
    return {OK, now, CURSOR_OF_ANOTHER_ROW}
  end
else
  -- The cursor's own entry has been trimmed, and so have all before it.
  number = cursor
end

local function is_kept()
  return number > journal.trimmed and number <= journal.last
end

local found, bytes = {}, 0
while is_kept() and #found < 2 * most and bytes < MOST_REPLY_BYTES do
  local entry = get_entry(number)
  append(found, number, entry)
  bytes = bytes + #entry
  number = what == 'after' and number + 1 or number_before(number, entry)
end

local has_more = is_kept() or what == 'after' and is_opening(journal)
local is_cut_short = number ~= NO_ENTRY and number <= journal.trimmed
return {OK, now, FOUND, is_overdue, has_more and 1 or 0, is_cut_short and 1 or 0, #found / 2, unpack(found)}
