-- An entry of a journal is a run of texts, each as "<length>:<text>":
--
--   time, kind, id, detail
--   for each row that it changes: name, previous, before, after
--
-- The family chooses the kind, id and detail. `before` and `after` are the row as the family stores it, or empty where
-- there is no row. `previous` is the number of the last entry before this one that names the row, or 0. So a statement
-- follows one row's entries backwards, and needs no index. An entry that removes a row names no other.
-- @include include/values
local NO_ENTRY = 0
local TEXTS_BEFORE_CHANGES = 4
local TEXTS_PER_CHANGE = 4

local function entry_text(text)
  return #text .. ':' .. text
end

local function format_entry_head(time_text, kind, id, detail)
  return entry_text(time_text) .. entry_text(kind) .. entry_text(id) .. entry_text(detail)
end

local function format_entry_change(name, previous, before, after)
  return entry_text(name) .. entry_text(previous) .. entry_text(before) .. entry_text(after)
end

local function split_entry(entry)
  local texts, at = {}, 1
  while at <= #entry do
    local length, first = string.match(entry, '^(%d+):()', at)
    if not length then
      error(FOREIGN_VALUE, 0)
    end
    at = first + length
    texts[#texts + 1] = string.sub(entry, first, at - 1)
  end
  return texts
end

local function time_of_entry(entry)
  local length, first = string.match(entry, '^(%d+):()')
  return length and string.sub(entry, first, first + length - 1) + 0
end

-- Returns the number of the entry before this one that names a row, or nothing if this one does not name it.
local function previous_entry(entry, name)
  local texts = split_entry(entry)
  for i = TEXTS_BEFORE_CHANGES + 1, #texts, TEXTS_PER_CHANGE do
    if texts[i] == name then
      return texts[i + 1] + 0
    end
  end
end

-- Returns the name of the row that an entry removes, if it removes one.
local function row_removed_by(entry)
  return string.sub(entry, -2) == '0:' and split_entry(entry)[TEXTS_BEFORE_CHANGES + 1]
end
