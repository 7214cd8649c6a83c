-- A queue's keys, which every queue script takes first. Times in a queue are milliseconds.
--
--   records   a hash of each message's record, by number. '#' is the last number that was given out
--   bodies    a hash of headers and payloads, by number
--   due       a sorted set of the messages that wait, with a *band* of scores for each priority
--   taken     a sorted set of the messages in flight, by when their visibility timeouts end
--   dead      a sorted set of the dead letters, by when they died, in microseconds
--   names     a hash of numbers by the ids that callers gave
--   idle      the clients that have a waiting poll
--   paused    exists while the queue is paused
--   expiring  a sorted set of the live messages that have a time to live, by when to look whether they have expired
--   limits    the limits that all handles obey: see limits.lua
--
-- Numbers rise and have the same count of digits, so they order messages that are due together.
--
-- The first use of a feature that version 0.1 would damage *upgrades* the queue. That puts a string, the *fence*, in
-- place of `idle`. Each script of 0.1 counts the members of that key before it writes, and so fails. Only an upgraded
-- queue has the remaining keys:
--
--   waiters                                    takes the place of `idle`
--   groups, group_names, group_entries, turns  see groups.lua
--   kept, kept_until                           a hash of what outlasts a message, and a sorted set of when that ends
--
-- The last key, `throughput`, is in any queue: see throughput.lua.
-- @include include/idle_clients
-- @include include/values
local QUEUE_KEYS = 18

-- Indexes among those keys.
local DEAD_KEY = 5
local IDLE_KEY = 7
local PAUSED_KEY = 8
local LIMITS_KEY = 10

local LAST_NUMBER = '#'
local FENCE = 'upgraded'

local HIGHEST_PRIORITY = 9
-- The width of a band, which is greater than any time. Bands 0 to 9 have the messages without a group.
local BAND = 1e13
-- A message of an ordered group that has been delivered, and keeps its place ahead of the others.
local HEAD_BAND = 10
-- The other messages of groups, by priority.
local FIRST_GROUP_BAND = 11
local LAST_BAND = 20

local EMPTY_QUEUE_LIFETIME = 10e6

-- Gives `queue` the keys of an upgraded queue. It writes nothing, and fails on a key of the wrong type.
local function name_upgraded_keys(queue)
  if not queue.waiters then
    queue.waiters, queue.groups, queue.group_names, queue.group_entries, queue.turns, queue.kept, queue.kept_until =
      unpack(queue.keys, 11, 17)
    queue.waiter_count, queue.turn_count = redis.call('ZCARD', queue.waiters), redis.call('ZCARD', queue.turns)
    -- A queue seldom has all of these, and one command finds that it has none.
    if redis.call('EXISTS', queue.groups, queue.group_names, queue.group_entries) > 0 then
      redis.call('HLEN', queue.groups)
      redis.call('ZCARD', queue.group_names)
      redis.call('ZCARD', queue.group_entries)
    end
    if redis.call('EXISTS', queue.kept, queue.kept_until) > 0 then
      redis.call('HLEN', queue.kept)
      redis.call('ZCARD', queue.kept_until)
    end
  end
end

-- Returns only what the functions of backlog.lua need of a queue. It reads nothing.
local function name_queue(keys, now)
  return {
    keys = keys, records = keys[1], bodies = keys[2], due = keys[3], taken = keys[4], throughput = keys[QUEUE_KEYS],
    now = now, millis = (now - now % 1000) / 1000,
  }
end

-- Returns the keys by name, the sizes of the sorted sets, the stored limits (0 where there is none), and the time both
-- as `now`, in microseconds, and as `millis`. It fails on a key of the wrong type, before anything is written.
local function open_queue(keys, now)
  -- MGET takes a sorted set for a missing key, where GET would fail.
  local fence, paused, limits = unpack(redis.call('MGET', keys[IDLE_KEY], keys[PAUSED_KEY], keys[LIMITS_KEY]))
  local attempts, group_cap = 0, 0
  if limits then
    attempts, group_cap = string.match(limits, '^(%d+) (%d+)$')
  end
  if not attempts or fence and fence ~= FENCE then
    error(FOREIGN_VALUE, 0)
  end
  local queue = {
    keys = keys, records = keys[1], bodies = keys[2], due = keys[3], taken = keys[4], dead = keys[5], names = keys[6],
    idle = keys[7], paused = keys[8], expiring = keys[9], limits = keys[10], throughput = keys[QUEUE_KEYS],
    due_count = redis.call('ZCARD', keys[3]), taken_count = redis.call('ZCARD', keys[4]),
    dead_count = 0, idle_count = 0, expiring_count = 0,
    is_upgraded = fence == FENCE, is_paused = paused ~= false,
    limits_text = limits or '', most_attempts = attempts + 0, group_cap = group_cap + 0,
    now = now, millis = (now - now % 1000) / 1000,
  }
  redis.call('HLEN', queue.bodies)
  -- A busy queue often has none of these, and one command finds that out.
  if fence or redis.call('EXISTS', queue.dead, queue.names, queue.idle, queue.expiring) > 0 then
    queue.dead_count, queue.expiring_count = redis.call('ZCARD', queue.dead), redis.call('ZCARD', queue.expiring)
    queue.idle_count = fence or redis.call('ZCARD', queue.idle)
    redis.call('HLEN', queue.names)
  end
  if fence then
    name_upgraded_keys(queue)
    queue.idle, queue.idle_count = queue.waiters, queue.waiter_count
  end
  return queue
end

-- Rounds up, so that no delay is cut short.
local function time_after(queue, delay)
  return delay == 0 and queue.millis or math.ceil(queue.now / 1000) + delay
end

local function wake_polls(queue, count)
  if queue.idle_count > 0 then
    wake_idle_clients(queue.idle, count, 'due', queue.records)
    queue.idle_count = queue.idle_count - count
  end
end

-- Sets the fence, unless the queue has it. The waiting clients are woken, so that they list themselves in `waiters`.
local function upgrade(queue)
  if not queue.is_upgraded then
    name_upgraded_keys(queue)
    wake_polls(queue, MOST_WOKEN)
    redis.call('SET', queue.idle, FENCE)
    queue.is_upgraded, queue.idle, queue.idle_count = true, queue.waiters, queue.waiter_count
  end
end

-- Returns the last number that was given out. The next is never behind the clock, so an empty queue may forget it.
local function last_number(queue)
  queue.last_number = queue.last_number
    or math.max(tonumber(redis.call('HGET', queue.records, LAST_NUMBER)) or 0, queue.now - 1)
  return queue.last_number
end

-- Returns a new number, not as text. It counts as given out once the script has stored a message or saved it.
local function next_number(queue)
  queue.last_number = last_number(queue) + 1
  return queue.last_number
end

local function save_last_number(queue)
  redis.call('HSET', queue.records, LAST_NUMBER, digits(last_number(queue)))
end

-- Whether the stored limits go with the queue's last message: see limits.lua.
local function has_passing_limits(queue)
  return queue.most_attempts > 0 and queue.group_cap == 0
end

-- The records of an empty queue hold only the last number. That may expire, because new numbers start from the clock.
local function expire_if_empty(queue)
  if redis.call('HLEN', queue.records) == 1 then
    expire_at(queue.records, queue.now + EMPTY_QUEUE_LIFETIME)
    if has_passing_limits(queue) then
      expire_at(queue.limits, queue.now + EMPTY_QUEUE_LIFETIME)
    end
    if queue.expiring_count > 0 then
      -- Version 0.1 removes messages without removing them from there.
      redis.call('UNLINK', queue.expiring)
    end
  end
end
