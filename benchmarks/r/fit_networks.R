# usage: Rscript fit_networks.R ARMS.csv FOLDER METHOD...
# Fits every network in the file, by methods that need no labels, and adds the tables to the folder.
source("benchmarks/r/tables.R")
args <- commandArgs(trailingOnly = TRUE)
arms <- read.csv(args[1], colClasses = c(network_id = "character", study = "character", treatment = "character"))
for (id in unique(arms$network_id)) {
  try(append_tables(fit_methods(arms[arms$network_id == id, ], args[-(1:2)], TRUE, NULL), id, args[2]))
}
