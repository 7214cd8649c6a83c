-- Finds since when the oldest due message of a group that is not paused has waited.
--
-- A paused group's messages stay in `due`, and any number of them may stand before the one that is sought. So the
-- search notes each paused group that it meets, and bisects for the first message that is in none of those. After a few
-- such groups it asks the groups themselves instead. Where those are too many to ask, the lag may be too low.
-- @include include/values
-- @include queue/include/groups
-- @include queue/include/queue
-- @include queue/include/record
local MOST_BISECTIONS = 4
local MOST_GROUPS_ASKED = 100
local MOST_BANDS_ASKED = 200
local MOST_TIMED_OUT_READ = '20'

-- Returns the name of a message's group if that is paused.
local function paused_group_of(queue, number)
  local message = read_message(queue, number)
  local name = message and extra(message, 'group')
  return name and read_group(queue, name).is_paused and name
end

-- Returns since when the oldest message has been due whose visibility timeout has ended, or else the present time.
local function oldest_timed_out(queue)
  local overdue = redis.call('ZRANGEBYSCORE', queue.taken, '-inf', digits(queue.millis),
    'WITHSCORES', 'LIMIT', '0', MOST_TIMED_OUT_READ)
  for i = 1, #overdue, 2 do
    if not paused_group_of(queue, overdue[i]) then
      return overdue[i + 1] + 0
    end
  end
  return queue.millis
end

local function waiting_at(queue, rank)
  local found = redis.call('ZRANGE', queue.due, digits(rank), digits(rank), 'WITHSCORES')
  return found[1], found[2] + 0
end

-- Returns the first rank among a band's due messages that is in none of the groups, or the rank after the last.
local function first_rank_outside(queue, band, groups)
  local low, high = band.first_rank, band.first_rank + band.due_count
  while groups[1] and low < high do
    local middle = math.floor((low + high) / 2)
    local number, score = waiting_at(queue, middle)
    local inside = 0
    for _, name in ipairs(groups) do
      inside = inside + redis.call('ZLEXCOUNT', queue.group_entries,
        '(' .. format_entry(name, digits(band.base), ''), '[' .. format_entry(name, digits(score), number))
    end
    if inside > middle - band.first_rank then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

-- Asks all groups if they are few, and otherwise those that are next in line. Each tells of its first message of each
-- priority.
local function oldest_by_asking_groups(queue)
  local are_few = redis.call('ZCARD', queue.group_names) <= MOST_GROUPS_ASKED
  local names = redis.call('ZRANGE', are_few and queue.group_names or queue.turns, '0', digits(MOST_GROUPS_ASKED - 1))
  local oldest, bands = queue.millis, 0
  for _, name in ipairs(names) do
    if bands < MOST_BANDS_ASKED and not read_group(queue, name).is_paused then
      for _, score in ipairs(first_scores(queue, name)) do
        oldest, bands = math.min(oldest, math.fmod(score, BAND)), bands + 1
      end
    end
  end
  return oldest
end

-- Returns since when the oldest has been due, or else the present time. Each of `bands` has its lowest score as `base`,
-- and its `due_count`.
local function oldest_in_groups(queue, bands)
  local oldest, bisections = queue.millis, 0
  for _, band in ipairs(bands) do
    band.first_rank = redis.call('ZCOUNT', queue.due, '-inf', '(' .. digits(band.base))
    local rank, paused = band.first_rank, {}
    while rank < band.first_rank + band.due_count do
      local number, score = waiting_at(queue, rank)
      local name = paused_group_of(queue, number)
      if not name then
        oldest = math.min(oldest, score - band.base)
        break
      elseif bisections == MOST_BISECTIONS then
        return math.min(oldest, oldest_by_asking_groups(queue))
      end
      append(paused, name)
      rank, bisections = first_rank_outside(queue, band, paused), bisections + 1
    end
  end
  return oldest
end
