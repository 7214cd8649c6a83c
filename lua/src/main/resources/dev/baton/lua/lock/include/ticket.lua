-- A ticket is one request for a lock: "id weight capacity label", where the id is "<client>.<number>". The lock has
-- room for it when its weight and the holders' add up to no more than its capacity. An id may go on with
-- its process, which only clients read.

-- Returns the four parts as text, or nothing for a member of the line that is not a ticket.
local function split_ticket(ticket)
  return string.match(ticket, '^([^!]%S*) (%d+) (%d+) (.*)$')
end

local function id_of(ticket)
  return string.match(ticket, '^%S*')
end

-- This is quicker than a pattern.
local function id_and_rest_of(ticket)
  local space = string.find(ticket, ' ', 1, true)
  return string.sub(ticket, 1, space - 1), string.sub(ticket, space + 1)
end

local function id_and_weight_of(ticket)
  return string.match(ticket, '^(%S*) (%d*)')
end

-- Takes a ticket, an id or a client.
local function client_of(id)
  return string.match(id, '^[^.]*')
end
