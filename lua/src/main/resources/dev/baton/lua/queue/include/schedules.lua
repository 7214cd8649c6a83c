-- What the server knows of a queue's schedules.
--
-- A *definition* is a schedule's name, ticks and message. Clients keep those, and send only a hash, its *fingerprint*.
-- An open registration is a *declarer* of its definition. Of the definitions that have one name, only one is *current*,
-- and only its declarers send. A definition's *rank* is when it was declared after having had no declarer. The highest
-- rank is current for as long as it has a declarer. So an old instance that restarts during a deploy does not bring the
-- old definition back, but a deploy that is rolled back does.
--
-- The directory of declarers has each one's rank, under "<fingerprint> <id>". The directory of schedules has, by name,
-- "fingerprint rank removed attended heard next last <settings>":
--
--   fingerprint, rank  the current definition's. The fingerprint is NO_DEFINITION once the schedule is removed
--   removed            ranks up to this one have been removed, and their declarers must stop
--   attended           since when the schedule has had a declarer without a break
--   heard              when a declarer of the current definition last called
--   next               a copy of the next tick, for listings, or NO_TICK
--   last               the last tick that sent a message, or NO_TICK
--   settings           what else listings show, which only clients read
--
-- The next tick itself has a key of its own, which version 0.1 shares. Ranks are microseconds, and times milliseconds.
-- @include include/directory
-- @include include/values
local NO_TICK = 0
local NO_RANK = 0
local NO_DEFINITION = '-'

-- 30 days.
local KEPT_AFTER_TICK = 2592e6
-- A declarer calls three times as often.
local DECLARER_LIFETIME = 90e3

local function parse_schedule(text)
  local fingerprint, rank, removed, attended, heard, next_tick, last, settings =
    string.match(text, '^(%S+) (%d+) (%d+) (%d+) (%d+) (%d+) (%d+) (.*)$')
  if not fingerprint then
    error(FOREIGN_VALUE, 0)
  end
  return {
    fingerprint = fingerprint, rank = rank + 0, removed = removed + 0, attended = attended + 0, heard = heard + 0,
    next = next_tick + 0, last = last + 0, settings = settings,
  }
end

local function no_schedule()
  return {
    fingerprint = NO_DEFINITION, rank = NO_RANK, removed = NO_RANK, attended = 0, heard = 0, next = NO_TICK,
    last = NO_TICK, settings = '',
  }
end

local function read_schedule(schedules, name)
  local text = look_up(schedules, name)
  return text and parse_schedule(text) or no_schedule()
end

local function write_schedule(schedules, name, entry)
  local text = string.format('%s %d %d %d %d %d %d ', entry.fingerprint, entry.rank, entry.removed, entry.attended,
    entry.heard, entry.next, entry.last) .. entry.settings
  local ends = math.max(entry.next, schedules.millis) + KEPT_AFTER_TICK
  enter_text(schedules, name, text, ends, entry.fingerprint ~= NO_DEFINITION)
end

local function read_tick(key)
  local stored = redis.call('GET', key)
  if stored and not string.find(stored, '^%d+$') then
    error(FOREIGN_VALUE, 0)
  end
  return stored and stored + 0 or NO_TICK
end

local function declarer_name(fingerprint, id)
  return fingerprint .. ' ' .. id
end

-- Returns the rank of one of a definition's declarers, or false if it has none. '!' is the byte after the space.
local function declared_rank(declarers, fingerprint)
  local from, to = '[' .. fingerprint .. ' ', '(' .. fingerprint .. '!'
  local name = redis.call('ZRANGEBYLEX', declarers.names, from, to, 'LIMIT', '0', '1')[1]
  local rank = name and redis.call('HGET', declarers.texts, name)
  return rank and rank + 0 or false
end
