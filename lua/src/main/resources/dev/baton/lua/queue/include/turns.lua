-- A claim on a queue that has groups. The group at the front of the line gives one message, and goes to the back. The
-- messages without a group stand in that line too, as one group that has no cap.
-- @include include/values
-- @include queue/include/claims
-- @include queue/include/groups
-- @include queue/include/queue

-- Their name in `turns`, which no group can have.
local UNGROUPED = ''

-- A turn takes about eight commands, so one claim has fewer turns than it may have messages.
local MOST_TURNS = 20
local MOST_GROUPS_WOKEN = '100'

-- Puts groups whose sleep is over at the end of the line.
local function wake_groups(queue)
  local names = redis.call('ZRANGEBYSCORE', queue.turns,
    digits(ASLEEP), digits(ASLEEP + queue.millis), 'LIMIT', '0', MOST_GROUPS_WOKEN)
  local turns = {}
  for i, name in ipairs(names) do
    turns[2 * i - 1], turns[2 * i] = end_of_line(queue), name
  end
  if turns[1] then
    redis.call('ZADD', queue.turns, unpack(turns))
  end
end

-- Returns the first two names in line.
local function front_of_line(queue)
  local names = redis.call('ZRANGEBYSCORE', queue.turns, '-inf', '(' .. digits(ASLEEP), 'LIMIT', '0', '2')
  return names[1], names[2]
end

-- Returns the position of a group's next message that is due. Or else it returns nothing, and when one will be.
local function next_in_group(queue, group)
  local next_due, position = math.huge, positions_after(queue, group.name, '', '1')[1]
  while position do
    local score = score_in(position)
    local due_at = math.fmod(score, BAND)
    if due_at <= queue.millis then
      return position
    elseif score < FIRST_GROUP_BAND * BAND and queue.group_cap == 1 then
      -- No other message may overtake the head.
      return nil, due_at
    end
    next_due = math.min(next_due, due_at)
    position = positions_after(queue, group.name, digits(score - due_at + BAND), '1')[1]
  end
  return nil, next_due
end

local function take_turn(queue, search, name)
  local group = read_group(queue, name)
  local position, next_due = nil, queue.millis
  if can_start(queue, group) and group.resumes_at <= queue.millis then
    position, next_due = next_in_group(queue, group)
  end

  if position then
    local number = number_in(position)
    if not consider(queue, search, number) then
      -- The message has ended, and the group keeps its turn. Only one that had no record has left its entry behind.
      group = read_group(queue, name)
      if remove_entry(queue, group, position) then
        save_group(queue, group, queue.millis)
      end
      return
    end
    remove_entry(queue, group, position)
    group.in_flight, next_due = group.in_flight + 1, queue.millis
    write_group(queue, group)
  end

  if can_start(queue, group) and next_due < math.huge then
    redis.call('ZADD', queue.turns, turn_at(queue, group, next_due), name)
  else
    redis.call('ZREM', queue.turns, name)
  end
end

-- Adds messages to a search until no group stands in line, or it has done its share of work. Returns whether one may be
-- left in line. If not, `search.next_due` takes account of the groups that sleep.
-- @seldom
local function take_turns(queue, search)
  wake_groups(queue)
  if search.ready[1] then
    redis.call('ZADD', queue.turns, 'NX', end_of_line(queue), UNGROUPED)
  end

  local turns, first, second = 0, front_of_line(queue)
  while first and (first ~= UNGROUPED or second) do
    if turns == MOST_TURNS or not wants_more(search) then
      return true
    elseif first ~= UNGROUPED then
      take_turn(queue, search, first)
    elseif add_ungrouped(queue, search) then
      redis.call('ZADD', queue.turns, end_of_line(queue), UNGROUPED)
    else
      redis.call('ZREM', queue.turns, UNGROUPED)
    end
    turns, first, second = turns + 1, front_of_line(queue)
  end

  if first then
    -- The messages without a group have nobody to take turns with.
    redis.call('ZREM', queue.turns, UNGROUPED)
  end
  local first_asleep = redis.call('ZRANGE', queue.turns, '0', '0', 'WITHSCORES')[2]
  search.next_due = math.min(search.next_due, first_asleep and first_asleep - ASLEEP or math.huge)
  return search.next_due <= queue.millis
end
