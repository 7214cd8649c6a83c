-- The groups of a queue. There may be millions, so they share four keys:
--
--   groups         a hash of each group's record: "waiting in_flight paused resumes_at". A group has one while it has
--                  messages that wait or are in flight, or is paused
--   group_names    a sorted set of the same names, all with the score 0, for listing
--   group_entries  a sorted set with an *entry* for each waiting message: "<group>\255<score in `due`><number>". All
--                  have the score 0, so those of a group stand together, in the order in which they are delivered
--   turns          a sorted set of the groups that may have something to deliver. Those with a score below ASLEEP stand
--                  in line, and take turns. The others sleep until the time `score - ASLEEP`
--
-- A group that can start a message is always in line, or sleeps no longer than until that message is due. The reverse
-- need not hold: only a claim looks for the group's next message, and sends the group to sleep if none is due.
-- @include include/values
-- @include queue/include/queue
local ASLEEP = 1e15

-- No UTF-8 text has this byte.
local END_OF_NAME = '\255'
-- The character after '9'.
local PAST_ALL_DIGITS = ':'
-- Of every score from HEAD_BAND to LAST_BAND.
local SCORE_DIGITS = 15

local function read_group(queue, name)
  local record = redis.call('HGET', queue.groups, name)
  local waiting, in_flight, paused, resumes_at = string.match(record or '0 0 0 0', '^(%d+) (%d+) ([01]) (%d+)$')
  if not waiting then
    error(FOREIGN_VALUE, 0)
  end
  return {
    name = name, waiting = waiting + 0, in_flight = in_flight + 0, is_paused = paused == '1',
    resumes_at = resumes_at + 0, is_stored = record ~= false,
  }
end

local function write_group(queue, group)
  if group.waiting > 0 or group.in_flight > 0 or group.is_paused or group.awaits_replacement then
    redis.call('HSET', queue.groups, group.name,
      string.format('%d %d %d %d', group.waiting, group.in_flight, group.is_paused and 1 or 0, group.resumes_at))
    if not group.is_stored then
      redis.call('ZADD', queue.group_names, '0', group.name)
    end
  else
    redis.call('HDEL', queue.groups, group.name)
    redis.call('ZREM', queue.group_names, group.name)
  end
end

local function has_free_slot(queue, group)
  return queue.group_cap == 0 or group.in_flight < queue.group_cap
end

local function can_start(queue, group)
  return group.waiting > 0 and not group.is_paused and has_free_slot(queue, group)
end

-- Returns a score in `turns` behind all groups that stand in line.
local function end_of_line(queue)
  local last = queue.last_turn
    or redis.call('ZREVRANGEBYSCORE', queue.turns, '(' .. digits(ASLEEP), '-inf', 'WITHSCORES', 'LIMIT', '0', '1')[2]
  queue.last_turn = (last or 0) + 1
  return digits(queue.last_turn)
end

-- Returns the score in `turns` of a group that may have a message at a time.
local function turn_at(queue, group, time)
  time = math.max(time, group.resumes_at)
  return time > queue.millis and digits(ASLEEP + time) or end_of_line(queue)
end

-- Writes a group that has changed, and may have a message at `time`. If it has an earlier turn, it keeps that. Returns
-- whether it has a turn.
local function save_group(queue, group, time)
  write_group(queue, group)
  if can_start(queue, group) then
    redis.call('ZADD', queue.turns, 'LT', turn_at(queue, group, time), group.name)
    queue.turn_count = queue.turn_count + 1
    return true
  end
  redis.call('ZREM', queue.turns, group.name)
  return false
end

local function format_entry(name, score, number)
  return name .. END_OF_NAME .. score .. number
end

-- An entry's *position* is what follows the group's name.
local function score_in(position)
  return string.sub(position, 1, SCORE_DIGITS) + 0
end

local function number_in(position)
  return string.sub(position, SCORE_DIGITS + 1)
end

-- Returns the positions of up to `count` entries that come after `after`, which is a position, a score or ''.
local function positions_after(queue, name, after, count)
  local start = name .. END_OF_NAME
  local entries = redis.call('ZRANGEBYLEX', queue.group_entries,
    '(' .. start .. after, '(' .. start .. PAST_ALL_DIGITS, 'LIMIT', '0', count)
  for i = 1, #entries do
    entries[i] = string.sub(entries[i], #start + 1)
  end
  return entries
end

-- Returns the score of a group's first waiting message in each band that it uses.
local function first_scores(queue, name)
  local scores, position = {}, positions_after(queue, name, '', '1')[1]
  while position do
    local score = score_in(position)
    local next_base = score - math.fmod(score, BAND) + BAND
    scores[#scores + 1] = score
    position = next_base <= LAST_BAND * BAND and positions_after(queue, name, digits(next_base), '1')[1]
  end
  return scores
end

-- Counts the entries with a score from `first` to `last`.
local function count_entries(queue, name, first, last)
  local start = name .. END_OF_NAME
  return redis.call('ZLEXCOUNT', queue.group_entries, '(' .. start .. digits(first), '(' .. start .. digits(last + 1))
end

-- Counts the removal in `group`, which the caller then saves. Returns whether there was such an entry.
local function remove_entry(queue, group, position)
  local removed = redis.call('ZREM', queue.group_entries, group.name .. END_OF_NAME .. position)
  group.waiting = group.waiting - removed
  return removed == 1
end

-- Adds a waiting message to its group, and returns its score in `due`.
-- @seldom
local function enter_group(queue, message, name)
  local is_head = message.keeps_place and queue.group_cap == 1
  local band, due_at = is_head and HEAD_BAND or FIRST_GROUP_BAND + HIGHEST_PRIORITY - message.priority, message.due + 0
  local score, group = digits(band * BAND + due_at), read_group(queue, name)
  redis.call('ZADD', queue.group_entries, '0', format_entry(name, score, message.number))
  group.waiting = group.waiting + 1
  save_group(queue, group, due_at)
  return score
end

-- Takes a message out of its group, and out of whichever of the three sorted sets has it. If it was ahead of its group,
-- being in flight or the head, then `message.keeps_place` says so. `is_replaced` is whether the script goes on to
-- add another to this group in its place.
-- @seldom
local function leave_group(queue, message, name, is_replaced)
  local number, group = message.number, read_group(queue, name)
  if redis.call('ZREM', queue.taken, number) == 1 then
    group.in_flight, message.keeps_place = math.max(0, group.in_flight - 1), true
  else
    local score = tonumber(redis.call('ZSCORE', queue.due, number))
    if not score then
      redis.call('ZREM', queue.dead, number)
      return
    end
    redis.call('ZREM', queue.due, number)
    remove_entry(queue, group, digits(score) .. number)
    message.keeps_place = score < FIRST_GROUP_BAND * BAND
  end
  if is_replaced and group.waiting == 0 then
    -- A group that is empty only for this moment keeps its turn, and any time for which it is put off.
    group.awaits_replacement = true
    write_group(queue, group)
  elseif save_group(queue, group, queue.millis) and not queue.is_claiming then
    -- A claim may well take the group's next message itself. It wakes another client only if it leaves one.
    wake_polls(queue, 1)
  end
end

-- Has a group start no message before a time. It must have a message, or it is forgotten.
-- @seldom
local function put_off_group(queue, name, time)
  local group = read_group(queue, name)
  group.resumes_at = math.max(group.resumes_at, time)
  redis.call('ZREM', queue.turns, name)
  save_group(queue, group, time)
end

-- Counts a waiting message as in flight again, if its group has room for that. The caller moves it to `taken`. Returns
-- whether it is in flight.
-- @seldom
local function resume_in_group(queue, message, name)
  local score = tonumber(redis.call('ZSCORE', queue.due, message.number))
  if not score then
    return true
  end
  local group = read_group(queue, name)
  if not has_free_slot(queue, group) then
    return false
  end
  remove_entry(queue, group, digits(score) .. message.number)
  group.in_flight = group.in_flight + 1
  save_group(queue, group, queue.millis)
  return true
end
