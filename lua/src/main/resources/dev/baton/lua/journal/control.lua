-- Turns the journal of a ledger or an inventory on or off. Further steps follow turning it on, until nothing is left to
-- do. They go by what is stored, so that they do not undo what another client has set meanwhile.
--
-- KEYS   the journal, the rows that it records, the hash that the fence replaces, that hash's new name, the version,
--        the receipt
-- ARGV   what the client has seen of the version; the capacity, or 0 to turn the journal off, or -1 for a further step
-- Reply  the version, as `version/include/batch` says; 1 if the journal was on, or 0; 1 if opening entries are left to
--        write or old ones to drop, or 0; the number of rows if the capacity is too small to open with them, or 0
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include counter/include/fence
-- @include journal/include/journal
-- @include journal/include/opening
-- @include version/include/batch
-- @include version/include/record
local TURN_OFF = 0
local FURTHER_STEP = -1

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local journal_key, rows_key, fenced_key, renamed_key = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local seen, capacity = ARGV[4], ARGV[5] + 0
local version = read_version(KEYS[5], seen)
local reply, may_run = begin_batch(version, seen, now)
if not may_run then
  return reply
end

local journal = open_journal(journal_key, false, now)
local was_on = journal and 1 or 0
if capacity == FURTHER_STEP and journal then
  capacity = journal.capacity
elseif capacity == FURTHER_STEP or capacity == TURN_OFF then
  if journal then
    -- A script that starts with a removal may go on when memory is full.
    redis.call('UNLINK', journal_key)
  end
  append(reply, was_on, 0, 0)
  end_batch(version, reply, journal)
  return reply
end

if not journal then
  local has_fence = is_fenced(fenced_key)
  local row_count = redis.call('HLEN', not has_fence and rows_key == renamed_key and fenced_key or rows_key)
  if row_count > capacity then
    append(reply, was_on, 0, row_count)
    end_batch(version, reply, false)
    return reply
  elseif not has_fence then
    -- This changes nothing, but fails if memory is full. After RENAME, Redis would no longer check that.
    save_version(version)
    raise_fence(fenced_key, renamed_key)
  end
  journal = new_journal(journal_key, false, now, capacity)
end

local has_changed = not journal.stored or capacity ~= journal.capacity
journal.capacity = capacity
if is_opening(journal) then
  continue_opening(journal, rows_key)
end
save_journal(journal)
append(reply, was_on, (is_opening(journal) or is_over_capacity(journal)) and 1 or 0, 0)
end_batch(version, reply, has_changed)
return reply
