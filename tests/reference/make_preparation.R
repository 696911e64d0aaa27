# Writes the figures for weights, categories and counts. In this folder, after make.R: Rscript make_preparation.R
# Needs FactoMineR, DESeq2 and jsonlite. The counts are simulated.
swiss <- read.csv("swiss.csv", row.names = 1, stringsAsFactors = TRUE)
weighted <- FactoMineR::PCA(swiss[, -2], row.w = swiss$Agriculture, quanti.sup = 1, quali.sup = 6, ncp = 3, graph = FALSE)
swiss$schooling <- cut(swiss$Education, c(0, 6, 12, 100), c("low", "middle", "high"))
mixed <- function(...) {
  fit <- FactoMineR::FAMD(swiss[, -2], ncp = 3, graph = FALSE, ...)
  list(eigenvalues = fit$eig[, 1], shares = fit$eig[, 2] / 100, scores = fit$ind$coord, levels = fit$quali.var$coord)
}

set.seed(1)
means <- exp(rnorm(1500, 5, 1.6)) * exp(outer(rnorm(1500) * (1:1500 <= 150), rep(0:1, each = 4)))
means <- sweep(means, 2, c(1, 0.5, 2, 1.3, 0.7, 1, 1.6, 0.9), "*")
counts <- matrix(rnbinom(length(means), mu = means, size = 1 / (0.04 + 3 / means)), 1500,
                 dimnames = list(paste0("g", 1:1500), paste0("s", 1:8)))
write.csv(counts, "counts.csv", quote = FALSE)
set <- DESeq2::estimateSizeFactors(DESeq2::DESeqDataSetFromMatrix(counts, data.frame(sample = 1:8), ~1))
stable <- SummarizedExperiment::assay(DESeq2::vst(set))
top <- stable[sort(order(-apply(stable, 1, var))[1:500]), ]
fit <- prcomp(t(top))

writeLines(jsonlite::toJSON(digits = 12, list(
  versions = list(FactoMineR = format(packageVersion("FactoMineR")), DESeq2 = format(packageVersion("DESeq2"))),
  weighted = list(
    eigenvalues = weighted$eig[, 1], scores = weighted$ind$coord, correlations = weighted$var$cor,
    row_contributions = weighted$ind$contrib, supplementary = weighted$quanti.sup$cor, eta2 = weighted$quali.sup$eta2
  ),
  mixed = mixed(),
  mixed_and_weighted = mixed(row.w = swiss$Agriculture),
  counts = list(size_factors = unname(DESeq2::sizeFactors(set)), first_genes = unname(stable[1:20, ]), top = rownames(top),
                shares = fit$sdev^2 / sum(fit$sdev^2))
)), "preparation.json")
