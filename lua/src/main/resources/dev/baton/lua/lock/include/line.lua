-- A lock's line: a sorted set of the tickets that wait, by position. A position is the time of arrival, or a little
-- later.
--
-- A client that seems to be dead is *marked*: "!<client>" joins the line, and that client's waiters ahead of the mark
-- are dropped as they reach the front. So all of them together delay the others only once.
-- @include include/values
-- @include lock/include/ticket
local MARK = '!'

-- The line expires this long after the last waiter has joined or polled.
local LINE_LIFETIME = 60e6

local function line_exists(key)
  return redis.call('EXISTS', key) == 1
end

-- Returns whether any part of a combined batch has a line, which is the second of its keys.
local function any_line_exists(keys, keys_of_a_part)
  local lines = {}
  for key = 2, #keys - 1, keys_of_a_part do
    lines[#lines + 1] = keys[key]
  end
  return redis.call('EXISTS', unpack(lines)) > 0
end

local function line_length(key)
  return redis.call('ZCARD', key)
end

-- Returns a member's position as text, or false if it is not in line.
local function position_in_line(key, member)
  return redis.call('ZSCORE', key, member)
end

local function keep_line(key, now)
  expire_at(key, now + LINE_LIFETIME)
end

local function join_line(key, ticket, position, now)
  redis.call('ZADD', key, 'NX', digits(position), ticket)
  keep_line(key, now)
end

-- Returns the member at the front and its position as text, or nothing if the line is empty.
local function read_first(key)
  return unpack(redis.call('ZRANGE', key, '0', '0', 'WITHSCORES'))
end

-- Returns the first `most` tickets, their positions, and how many marks were passed on the way. It looks at twice as
-- many members at most.
local function read_front(key, most)
  local members = most > 0 and redis.call('ZRANGE', key, '0', digits(2 * most - 1), 'WITHSCORES') or {}
  local tickets, positions, marks = {}, {}, 0
  for i = 1, #members, 2 do
    if not split_ticket(members[i]) then
      marks = marks + 1
    elseif #tickets < most then
      append(tickets, members[i])
      append(positions, members[i + 1] + 0)
    end
  end
  return tickets, positions, marks
end

-- Returns the line as the functions below take it. `caller` is the client that is calling, which is therefore alive.
local function read_line(key, caller)
  local first, first_position = read_first(key)
  return {key = key, caller = caller, first = first, first_position = first_position}
end

-- Returns whether the member was in line. `line.first` may be out of date afterwards.
local function remove_from_line(line, member)
  return redis.call('ZREM', line.key, member) == 1
end

local function leave_line(line, member)
  if line.first and remove_from_line(line, member) then
    line.first, line.first_position = read_first(line.key)
  end
end

local function mark_client(line, client, position)
  redis.call('ZADD', line.key, digits(position), MARK .. client)
end

local function unmark_client(line, client)
  leave_line(line, MARK .. client)
end

-- Returns whether `client`, whose waiter is first in line, has been marked since that waiter arrived.
local function first_is_marked(line, client)
  local mark = position_in_line(line.key, MARK .. client)
  return mark and mark + 0 >= line.first_position + 0
end
