-- Notes that a declarer is alive, and decides which definition of its schedule is current.
--
-- KEYS   the schedule's next tick, the directory of schedules, the directory of declarers
-- ARGV   the schedule's name, the fingerprint, the declarer's id; the rank that it was last told, or 0; 1 if its
--        client has replaced another definition with it, or 0; the settings that listings show
-- Reply  CURRENT, SUPERSEDED or REMOVED; the declarer's rank; the next tick or 0; since when the schedule is attended
-- @include include/directory
-- @include include/envelope
-- @include include/values
-- @include queue/include/schedules
local CURRENT = 0
local SUPERSEDED = 1
local REMOVED = 2

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local schedules, declarers = open_directory(KEYS, 2, now), open_directory(KEYS, 2 + DIRECTORY_KEYS, now)
local name, fingerprint, declarer = ARGV[4], ARGV[5], declarer_name(ARGV[5], ARGV[6])
local known_rank, replaces, settings = ARGV[7] + 0, ARGV[8] == '1', ARGV[9]
local entry, tick, millis = read_schedule(schedules, name), read_tick(KEYS[1]), schedules.millis
local stored_rank = look_up(declarers, declarer)
forget_ended(schedules)
forget_ended(declarers)

local rank = stored_rank and stored_rank + 0 or known_rank
if rank == NO_RANK then
  local shared_rank = not replaces and declared_rank(declarers, fingerprint)
  rank = shared_rank and shared_rank > entry.removed and shared_rank or math.max(now, entry.rank + 1, entry.removed + 1)
elseif rank <= entry.removed then
  return {OK, now, REMOVED, rank, NO_TICK, 0}
end

local is_attended = entry.fingerprint ~= NO_DEFINITION and declared_rank(declarers, entry.fingerprint)
-- After an outage, the current definition's declarers may only be slower to come back than this one.
local is_back_from_outage = known_rank ~= NO_RANK and not stored_rank
local is_current = fingerprint == entry.fingerprint or rank > entry.rank or not (is_attended or is_back_from_outage)
if is_current then
  rank = fingerprint == entry.fingerprint and math.max(rank, entry.rank) or rank
  if entry.next ~= NO_TICK and entry.next <= millis and entry.next ~= tick then
    -- Version 0.1 has sent it, and does not keep the directory.
    entry.last = entry.next
  end
  entry.fingerprint, entry.rank, entry.settings, entry.heard, entry.next = fingerprint, rank, settings, millis, tick
  entry.attended = is_attended and entry.attended or millis
  write_schedule(schedules, name, entry)
end
enter_text(declarers, declarer, digits(rank), millis + DECLARER_LIFETIME, true)
return {OK, now, is_current and CURRENT or SUPERSEDED, rank, tick, entry.attended}
